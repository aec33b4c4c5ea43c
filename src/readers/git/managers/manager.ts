// A hook manager installs a fixed stub as the hook, and keeps the real commands in files of its own.

import type { Machine } from "../../../machine/machine.ts";
import type { Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Heading } from "../../shared/hooks/handler.ts";

const LONGEST_STUB = 65_536;

/** An active hook. In `diff` it is on another machine than the manager's settings. */
export interface Stub {
  machine: Machine;
  path: string;
  text: string;
}

export interface Manager {
  /** What its stubs are known by. */
  mark: RegExp;
  /** The programs that they start, whose settings `read` reads. */
  programs: readonly string[];
  read(context: ReadContext, root: string, stubs: readonly Stub[]): Results;
  /** What it keeps in the folder of hooks. */
  readBeside?(context: ReadContext, stubs: readonly Stub[]): Results;
}

export function stubFrom(machine: Machine, path: string, bytes: Buffer): Stub {
  return { machine, path, text: bytes.toString("utf8", 0, LONGEST_STUB) };
}

export function stubOf({ context, path, opened }: SettingsFile): Stub {
  return stubFrom(context.machine, path, opened.bytes);
}

/** The values that a command line gives to an option, which is written as a pattern. */
export function optionIn(text: string, option: string): string[] {
  const pattern = new RegExp(`\\s'?(?:${option})[= ](?:"([^"\\n]+)"|'([^'\\n]+)'|([^\\s"');&|]+))`, "g");
  return [...text.matchAll(pattern)].map(([, double, single, bare]) => double ?? single ?? bare ?? "");
}

export function commandFinding(
  file: SettingsFile,
  heading: Heading,
  fields: Table,
  text: string,
  runs?: Finding["runs"],
): Finding<SettingsFile> {
  return { kind: "finding", file, offset: fields.offset, ...heading, type: "command", fields, text, runs };
}
