// Plugins and hooks that are code files and not settings. The finding only records that the file exists. The analysis
// then follows the file like any other script.

import { basename } from "../../../machine/paths.ts";
import { type Found, Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import { at, type Place } from "../../api/locations.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { type Heading, readCommand } from "./handler.ts";
import { runsAt } from "./handler-commands.ts";

/** A format that does not parse its files. `isLoaded` selects the files that the tool treats as code. */
export function codeFiles(isLoaded?: Format["opens"]): Format {
  return {
    read: () => [{ text: "", value: new Table(), problems: [] }],
    opens: (path, machine) => isLoaded?.(path, machine) !== false && machine.files.kind(path) !== "folder",
  };
}

export const ANY_CODE = codeFiles();
export const MODULE_FILE = codeFiles((path) => /\.[cm]?[jt]s$/i.test(path));

/** Creates the finding for a code file. `runner` is its interpreter, such as `node`, or empty if it runs directly. */
export function codeFinding(file: SettingsFile, header: Heading, ...runner: string[]): Finding<SettingsFile> {
  const { when, event, name } = header;
  // The path is passed in a variable, so that a `$` in the path is not mistaken for a variable reference.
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

/** Returns a read function for JavaScript or TypeScript files that the tool loads at start-up. */
export function asModule(event: string): (file: SettingsFile) => Finding<SettingsFile>[] {
  return (file) => [{ ...codeFinding(file, { when: "start", event }, "node"), text: `loads ${basename(file.path)}` }];
}

/** Declares JavaScript or TypeScript files that the tool loads at start-up. */
export function modulesAt(paths: readonly Place[], event: string): Location[] {
  return at(
    paths,
    MODULE_FILE,
    "each JavaScript or TypeScript file, as code that is loaded at start-up",
    asModule(event),
  );
}

/** Reads a file in a folder that the tool adds to PATH. Such a file can shadow any program that a command runs. */
export function asProgramOnPath(file: SettingsFile): Finding<SettingsFile>[] {
  return [codeFinding(file, { when: "auto", event: "bin" })];
}

/** Reads a setting that holds the path of one program. Spaces in it are part of the path, and do not split it. */
export function readProgram(file: SettingsFile, event: string, found: Found | undefined): Results {
  const isPath = typeof found?.value === "string" && found.value !== "";
  return readCommand(file, { when: "auto", event }, isPath ? { ...found, value: [found.value] } : found);
}
