// A settings file that names another of its own kind.

import { type SettingsFile, sourceOf } from "../../api/read-context.ts";
import { eachNamed, type Results } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { unknownShape } from "../hooks/handler.ts";

const LONGEST_CHAIN = 16;

/** A loop is gone round once, and a chain that is too long is reported where it is left. */
export function readIncluded(
  file: SettingsFile,
  path: string,
  format: Format,
  read: (file: SettingsFile) => Results,
): Results {
  const { via, machine, plugin } = file.context;
  if ([...via, file.source].includes(sourceOf(machine, path, plugin))) return [];
  if (via.length < LONGEST_CHAIN) return [eachNamed(file, path, "", format, read)];
  return unknownShape(file, { when: "start", event: "include" }, { value: [path], offset: 0 });
}
