// Plugins and hooks that are code files and not settings. The finding only records that the file exists. The analysis
// then follows the file like any other script.

import { basename } from "../../../machine/paths.ts";
import { type LocatedValue, Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import { fileLocations, type RootedPath } from "../../api/locations.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { type FindingHeader, readCommand } from "./handler.ts";
import { createRuns } from "./handler-commands.ts";

/** A format that does not parse its files. `isLoaded` selects the files that the tool treats as code. */
export function codeFileFormat(isLoaded?: Format["shouldOpen"]): Format {
  return {
    read: () => [{ text: "", value: new Table(), problems: [] }],
    shouldOpen: (path, machine) => isLoaded?.(path, machine) !== false && machine.files.kind(path) !== "folder",
  };
}

export const ANY_CODE_FILE = codeFileFormat();
export const MODULE_FILE = codeFileFormat((path) => /\.[cm]?[jt]s$/i.test(path));

/** Creates the finding for a code file. `runner` is its interpreter, such as `node`, or empty if it runs directly. */
export function createCodeFinding(
  file: SettingsFile,
  header: FindingHeader,
  ...runner: string[]
): Finding<SettingsFile> {
  const { when, event, name, canBlock } = header;
  // The path is passed in a variable, so that a `$` in the path is not mistaken for a variable reference.
  const context = { ...file.context, variables: { ...file.context.variables, THIS_FILE: file.path } };
  return {
    kind: "finding",
    file,
    offset: 0,
    when,
    event,
    name,
    canBlock,
    type: "code",
    fields: Table.of({ runner }),
    text: [...runner, `./${basename(file.path)}`].join(" "),
    isArgv: true,
    runs: () => createRuns(context, [...runner, "${THIS_FILE}"], "posix"),
  };
}

/** Returns a read function for JavaScript or TypeScript files that the tool loads at start-up. */
export function createModuleReader(event: string): (file: SettingsFile) => Finding<SettingsFile>[] {
  return (file) => [
    { ...createCodeFinding(file, { when: "start", event }, "node"), text: `loads ${basename(file.path)}` },
  ];
}

/** Declares JavaScript or TypeScript files that the tool loads at start-up. */
export function moduleLocations(paths: readonly RootedPath[], event: string): Location[] {
  return fileLocations(
    paths,
    MODULE_FILE,
    "each JavaScript or TypeScript file, as code that is loaded at start-up",
    createModuleReader(event),
  );
}

/** Reads a file in a folder that the tool adds to PATH. Such a file can shadow any program that a command runs. */
export function readExecutableOnPath(file: SettingsFile): Finding<SettingsFile>[] {
  return [createCodeFinding(file, { when: "auto", event: "bin" })];
}

/** Reads a setting that holds the path of one program. Spaces in it are part of the path, and do not split it. */
export function readProgramSetting(file: SettingsFile, event: string, found: LocatedValue | undefined): Results {
  const isPath = typeof found?.value === "string" && found.value !== "";
  return readCommand(file, { when: "auto", event }, isPath ? { ...found, value: [found.value] } : found);
}
