// A plugin or a hook that is a file of code. Its entry says that it is there, and the analysis follows it as any script.

import { basename } from "../../../machine/paths.ts";
import { type Found, Table } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import { at, type Place } from "../../api/locations.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { type Heading, readCommand } from "./handler.ts";
import { runsAt } from "./launch.ts";

/** `isTaken` says which files the tool takes for such code. */
export function codeFiles(isTaken?: Format["opens"]): Format {
  return {
    read: () => [{ text: "", value: new Table(), problems: [] }],
    opens: (path, machine) => isTaken?.(path, machine) !== false && machine.files.kind(path) !== "folder",
  };
}

export const ANY_CODE = codeFiles();
export const MODULE_FILE = codeFiles((path) => /\.[cm]?[jt]s$/i.test(path));

/** `runner` is what the file is given to. Without one it is started by itself. */
export function codeFinding(file: SettingsFile, heading: Heading, ...runner: string[]): Finding<SettingsFile> {
  const { when, event, name } = heading;
  // The path goes by a variable, so that nothing in it is taken for one.
  const context = { ...file.context, variables: { ...file.context.variables, THIS_FILE: file.path } };
  return {
    kind: "finding",
    file,
    offset: 0,
    when,
    event,
    name,
    type: "code",
    fields: Table.of({ runner }),
    text: [...runner, `./${basename(file.path)}`].join(" "),
    isWords: true,
    runs: () => runsAt(context, [...runner, "${THIS_FILE}"], "posix"),
  };
}

/** A reader of JavaScript or TypeScript that the tool loads as it starts. */
export function asModule(event: string): (file: SettingsFile) => Finding<SettingsFile>[] {
  return (file) => [{ ...codeFinding(file, { when: "start", event }, "node"), text: `loads ${basename(file.path)}` }];
}

export function modulesAt(places: readonly Place[], event: string): Location[] {
  return at(
    places,
    MODULE_FILE,
    "each JavaScript or TypeScript file, as code that is loaded at the start",
    asModule(event),
  );
}

/** A reader of programs in a folder that the tool puts on its commands' PATH, where each can stand in for any other. */
export function asProgramOnPath(file: SettingsFile): Finding<SettingsFile>[] {
  return [codeFinding(file, { when: "auto", event: "bin" })];
}

/** A setting that is the path of one program, which may have spaces in it. */
export function readProgram(file: SettingsFile, event: string, found: Found | undefined): Results {
  const isPath = typeof found?.value === "string" && found.value !== "";
  return readCommand(file, { when: "auto", event }, isPath ? { ...found, value: [found.value] } : found);
}
