// The interface and helpers for hook managers. A manager installs a fixed stub as the git hook, and keeps the real
// commands in its own settings files. The other modules here read one manager each, except hook-file.ts.
//
// On disk, a manager's settings are read only once its stub is installed, because nothing runs them until then. Any
// hook that contains `lefthook run` counts as a stub. A stub that lefthook installs by itself for a further event is
// reported.

import type { Run } from "../../../analysis/base/trace.ts";
import type { Machine } from "../../../machine/machine.ts";
import type { Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { FindingHeader } from "../../shared/hooks/handler.ts";
import { findDownloadRedirects } from "../../shared/values/redirects.ts";

const MAX_STUB_BYTES = 65_536;

/** An active hook. In `diff`, the stub is on the clone's machine, while the manager's settings are in the revision. */
export interface Stub {
  machine: Machine;
  path: string;
  text: string;
}

export interface HookManager {
  /** Matches the text of the manager's stubs. */
  stubPattern: RegExp;
  /** The programs that the stubs start. `read` covers the settings of these programs. */
  programs: readonly string[];
  read(context: ReadContext, root: string, stubs: readonly Stub[]): Results;
  /** Reads the extra files that the manager keeps next to its stubs. */
  readSiblingFiles?(context: ReadContext, stubs: readonly Stub[]): Results;
}

export function createStub(machine: Machine, path: string, bytes: Buffer): Stub {
  return { machine, path, text: bytes.toString("utf8", 0, MAX_STUB_BYTES) };
}

export function toStub({ context, path, content }: SettingsFile): Stub {
  return createStub(context.machine, path, content.bytes);
}

/** Tells the analysis that the settings of these programs are entries already, so it need not watch them whole. */
export function markTasksAsRead(runs: readonly Run[], programs: readonly string[]): Run[] {
  return runs.map((run) => ({ ...run, tasksReadFor: [...(run.tasksReadFor ?? []), ...programs] }));
}

/** Returns the values of an option in a command line. `option` is a regular expression, such as `-c|--config`. */
export function findOptionValues(text: string, option: string): string[] {
  const pattern = new RegExp(`\\s'?(?:${option})[= ](?:"([^"\\n]+)"|'([^'\\n]+)'|([^\\s"');&|]+))`, "g");
  return [...text.matchAll(pattern)].map(([, double, single, bare]) => double ?? single ?? bare ?? "");
}

export function toManagerFinding(
  file: SettingsFile,
  header: FindingHeader,
  fields: Table,
  text: string,
  runs?: Finding["runs"],
): Finding<SettingsFile> {
  const effects = findDownloadRedirects(fields, text);
  return { kind: "finding", file, offset: fields.offset, ...header, type: "command", fields, text, runs, effects };
}
