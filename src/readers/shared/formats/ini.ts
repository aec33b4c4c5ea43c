// The format of files with `key = value` lines, parsed as npm parses .npmrc.
import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { parseIni } from "../../../parsers/ini.ts";
import type { Format } from "../../api/tool.ts";

export const INI_FILE: Format = { read: (bytes) => decodeAllWays(bytes).map((text) => ({ text, ...parseIni(text) })) };
