// The husky hook manager. From version 9, its stubs are in `<folder>/_` and the user's scripts are in `<folder>`.
// Up to version 4, the commands are in settings files. Versions 5 to 8 use ordinary git hooks.

import { basename, dirname, join } from "../../../machine/paths.ts";
import { readGitFile } from "../../../machine/work-tree.ts";
import { type LocatedValue, lookUp, Table } from "../../../parsers/common/value.ts";
import type { Finding } from "../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import { type Results, requestFiles } from "../../api/results.ts";
import { partialJsonFormat, TEXT_FILE } from "../../shared/formats/formats.ts";
import { chooseFormatByExtension } from "../../shared/formats/yaml.ts";
import { ANY_CODE_FILE, createCodeFinding, createModuleReader } from "../../shared/hooks/code-files.ts";
import { readCommand, readMembers } from "../../shared/hooks/handler.ts";
import { getHookEvent, toHookHeader } from "../common/events.ts";
import { resolveGitPath } from "../common/paths.ts";
import { HOOK_FILE_OF_ANY_MODE, reportHook } from "./hook-file.ts";
import { withLintStaged } from "./lint-staged.ts";
import { type HookManager, type Stub, toManagerFinding } from "./manager.ts";

const STUB = /^#!\/usr\/bin\/env sh\n\. "(?:\$\(dirname "\$0"\)|\$\{0%\/\*\})\/h"\n?$/;
const V4_STUB = /^#!\/bin\/sh\n# husky\n(?:#[^\n]*\n|\n){0,20}\. "\$\(dirname "\$0"\)\/husky\.sh"\n$/;
/** The comment at the top of husky 4's scripts. It contains the installation time, so it is not hashed. */
const V4_BANNER = /^(?:#[^\n]*\n|\n){1,20}/;

const PACKAGE_JSON_FORMAT = partialJsonFormat("husky");
const V4_SETTINGS_FILES = [".huskyrc", ".huskyrc.json", ".huskyrc.yaml", ".huskyrc.yml"];
const V4_MODULE_FILES = [".huskyrc.js", ".huskyrc.cjs", "husky.config.js", "husky.config.cjs"];

const BEFORE_EACH_HOOK = { when: "auto", event: "husky" } as const;

/** Whether a hook is an unmodified husky stub. Such a stub only starts another file, which is reported instead. */
export function isHuskyStub({ path, text }: Stub): boolean {
  return V4_STUB.test(text) || (basename(dirname(path)) === "_" && STUB.test(text));
}

export function readHuskyStartup(file: SettingsFile): Results {
  return [createCodeFinding(file, BEFORE_EACH_HOOK, "sh")];
}

/**
 * Husky 9 runs a script with `sh`, while in versions 5 to 8 git runs it directly. A revision does not show which
 * version will be installed, so there the script is followed both ways.
 */
function toScriptFinding(file: SettingsFile): Finding<SettingsFile> {
  const { machine } = file.context;
  const header = toHookHeader(getHookEvent(file.path, machine) ?? "");
  const hook = createCodeFinding(file, header, "sh");
  if (machine.root === undefined) return hook;
  return { ...hook, runs: () => [hook, createCodeFinding(file, header)].flatMap(({ runs }) => runs?.() ?? []) };
}

export function* readHuskyFolder(context: ReadContext, folder: string): Results {
  if (basename(folder) !== "_") return;
  yield requestFiles(context, folder, "h", ANY_CODE_FILE, readHuskyStartup);
  yield requestFiles(context, dirname(folder), "*", HOOK_FILE_OF_ANY_MODE, (file) => reportHook(toScriptFinding(file)));
}

function readHookCommands(file: SettingsFile, hooks: LocatedValue | undefined): Results {
  return readMembers(file, BEFORE_EACH_HOOK, hooks, function* (event, command) {
    for (const result of readCommand(file, toHookHeader(event), command))
      yield* result.kind === "finding" ? withLintStaged(result) : [result];
  });
}

function* readPackage(context: ReadContext, folder: string): Results {
  yield requestFiles(context, folder, "package.json", PACKAGE_JSON_FORMAT, (file) =>
    readHookCommands(file, lookUp(file.root, ["husky", "hooks"])),
  );
  for (const name of V4_SETTINGS_FILES)
    yield requestFiles(context, folder, name, chooseFormatByExtension(name), (file) =>
      readHookCommands(file, lookUp(file.root, ["hooks"])),
    );
  for (const name of V4_MODULE_FILES)
    yield requestFiles(context, folder, name, ANY_CODE_FILE, (file) =>
      createModuleReader("husky")(file).flatMap((module) => [...withLintStaged({ ...module, ...BEFORE_EACH_HOOK })]),
    );
}

function readRunner(file: SettingsFile): Results {
  const contents = file.root.string("text")?.replace(V4_BANNER, "");
  return [toManagerFinding(file, BEFORE_EACH_HOOK, Table.of({ contents }), `. ./${basename(file.path)}`)];
}

export const HUSKY_4: HookManager = {
  stubPattern: /^# husky$/m,
  programs: [],
  *read(context, root, stubs) {
    const localScripts = stubs.map(
      ({ machine, path }) => readGitFile(machine, join(dirname(path), "husky.local.sh")) ?? "",
    );
    const packagePaths = localScripts.map((text) => /^cd "(.*)"$/m.exec(text)?.[1] ?? ".");
    for (const packagePath of new Set(packagePaths.length > 0 ? packagePaths : ["."])) {
      const folder = resolveGitPath(context.machine, root, packagePath);
      yield* readPackage({ ...context, cwds: [folder] }, folder);
    }
  },
  *readSiblingFiles(context, [stub]) {
    if (!stub) return;
    for (const name of ["husky.sh", "husky.local.sh"])
      yield requestFiles(context, dirname(stub.path), name, TEXT_FILE, readRunner);
    yield requestFiles(context, context.machine.home, ".huskyrc", ANY_CODE_FILE, readHuskyStartup);
  },
};
