// The format of YAML settings files.

import { extension } from "../../../machine/paths.ts";
import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { Table } from "../../../parsers/common/value.ts";
import { parseYamlDocuments } from "../../../parsers/yaml/documents.ts";
import type { Format } from "../../api/tool.ts";
import { JSON_FILE, TOML_FILE } from "./formats.ts";

/** Each YAML document is a separate interpretation, because some tools read only the first and others read all. */
export const YAML_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes).flatMap((raw) => {
      const { text, documents, problems } = parseYamlDocuments(raw);
      return (documents.length > 0 ? documents : [new Table()]).map((value) => ({ text, value, problems }));
    }),
};

/** For a tool that accepts TOML, JSON or YAML. Unknown extensions get YAML, since that parser accepts JSON too. */
export function chooseFormatByExtension(path: string): Format {
  const suffix = extension(path);
  return suffix === "toml" ? TOML_FILE : suffix.startsWith("json") ? JSON_FILE : YAML_FILE;
}
