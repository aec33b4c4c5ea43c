// A settings file of `key = value` lines, as npm reads them.
import { decodings } from "../../../parsers/decode.ts";
import { parseIni } from "../../../parsers/ini.ts";
import type { Format } from "../../api/tool.ts";

export const INI_FILE: Format = { read: (bytes) => decodings(bytes).map((text) => ({ text, ...parseIni(text) })) };
