// Follows a settings file's reference to another file of the same kind.

import { type SettingsFile, toSourceName } from "../../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { reportUnknownShape } from "../hooks/handler.ts";

const MAX_INCLUDE_DEPTH = 16;

/** Skips a file that is already in the chain of includes. If the chain is too long, the include itself is reported. */
export function readIncludedFile(
  file: SettingsFile,
  path: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): Results {
  const { via, machine, plugin } = file.context;
  if ([...via, file.source].includes(toSourceName(machine, path, plugin))) return [];
  if (via.length < MAX_INCLUDE_DEPTH) return [requestReferencedFiles(file, path, "", format, read)];
  return reportUnknownShape(file, { when: "start", event: "include" }, { value: [path], offset: 0 });
}
