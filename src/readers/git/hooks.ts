// Reads a folder of git hooks, and the settings of the hook managers that those hooks start.

import type { Run } from "../../analysis/base/trace.ts";
import { join } from "../../machine/paths.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles, requestOnce } from "../api/results.ts";
import type { Format } from "../api/tool.ts";
import { ANY_CODE_FILE, codeFileFormat, createCodeFinding } from "../shared/hooks/code-files.ts";
import { getHookEvent, isActiveHook, toHookHeader } from "./common/events.ts";
import { readInEachWorkTree } from "./common/paths.ts";
import { HOOK_FILE_OF_ANY_MODE, reportHook } from "./managers/hook-file.ts";
import { HUSKY_4, isHuskyStub, readHuskyFolder } from "./managers/husky.ts";
import { LEFTHOOK } from "./managers/lefthook/index.ts";
import { withLintStaged } from "./managers/lint-staged.ts";
import { markTasksAsRead, type Stub, toStub } from "./managers/manager.ts";
import { PRE_COMMIT } from "./managers/pre-commit.ts";

const MANAGERS = [HUSKY_4, LEFTHOOK, PRE_COMMIT];
const HOOK_FILE = codeFileFormat(isActiveHook);

/**
 * If the hook's text is a manager's stub, marks that manager's settings as already read on each run. The analysis then
 * does not watch the whole settings file as well.
 */
export function markManagerRuns(text: string, runs: readonly Run[]): Run[] {
  const programs = MANAGERS.flatMap(({ stubPattern, programs }) => (stubPattern.test(text) ? programs : []));
  return markTasksAsRead(runs, programs);
}

function toHookFinding(
  file: SettingsFile,
  event = getHookEvent(file.path, file.context.machine),
): Finding<SettingsFile> {
  const hook = createCodeFinding(file, toHookHeader(event ?? ""));
  return { ...hook, runs: () => markManagerRuns(toStub(file).text, hook.runs?.() ?? []) };
}

/** In a revision, records that a hook is not executable. Setting that bit makes it run on more systems: a change. */
function withExecutableBit(hook: Finding<SettingsFile>): Finding<SettingsFile> {
  const { context, path } = hook.file;
  if (context.machine.root === undefined || context.machine.files.isExecutable(path)) return hook;
  const facts = ["it is not executable, so only Git for Windows runs it as it is"];
  return { ...hook, fields: hook.fields.copy().set("executable", false), facts, canBlock: false };
}

/** Reads the settings of each manager that one of `hooks` starts. */
export function* readManagers(context: ReadContext, hooks: readonly Stub[]): Results {
  for (const { stubPattern, read } of MANAGERS) {
    const stubs = hooks.filter(({ text }) => stubPattern.test(text));
    if (stubs.length > 0) yield* readInEachWorkTree(context, (rootContext, root) => read(rootContext, root, stubs));
  }
}

/** Reports a command of git's config. If it is a hook, also reads the settings of the managers that it starts. */
export function* reportConfigCommand(command: Finding<SettingsFile>): Results {
  if ((command.rawEvent ?? command.event) !== "hook.command") return yield command;
  const { file, text } = command;
  yield* withLintStaged({ ...command, runs: () => markManagerRuns(text, command.runs?.() ?? []) });
  yield* requestOnce(file.context, ["config hook", text], () =>
    readManagers(file.context, [{ machine: file.context.machine, path: file.path, text }]),
  );
}

/** Reads every manager's files at their default paths in a project, as if all managers were installed. */
export function* readManagersAsInstalled(context: ReadContext, root: string): Results {
  yield* readHuskyFolder(context, join(root, ".husky/_"));
  for (const { read } of MANAGERS) yield* read(context, root, []);
}

export function readHooksFolder(context: ReadContext, folder: string): Results {
  return requestOnce(context, ["hooks", folder], () => readHookFiles(context, folder, HOOK_FILE));
}

/**
 * Reads a tracked hooks folder, including files that are not executable. A setup script may make them executable, and
 * Git for Windows runs them regardless.
 */
export function readHooksOfAnyMode(context: ReadContext, folder: string): Results {
  return requestOnce(context, ["hooks of any mode", folder], () =>
    readHookFiles(context, folder, HOOK_FILE_OF_ANY_MODE),
  );
}

/** Reads a tracked file that a setup script copies or links into place as the hook for `event`. */
export function readFileAsHook(context: ReadContext, path: string, event: string): Results {
  return [requestFiles(context, path, "", ANY_CODE_FILE, (file) => reportHook(toHookFinding(file, event)))];
}

function* readHookFiles(context: ReadContext, folder: string, format: Format): Results {
  function* read(files: SettingsFile[]): Results {
    for (const file of files) if (!isHuskyStub(toStub(file))) yield* reportHook(withExecutableBit(toHookFinding(file)));
    const stubs = files.map(toStub);
    for (const { stubPattern, readSiblingFiles } of MANAGERS)
      yield* readSiblingFiles?.(
        context,
        stubs.filter(({ text }) => stubPattern.test(text)),
      ) ?? [];
    yield* readManagers(context, stubs);
  }
  yield { kind: "files", context, base: folder, pattern: "*", format, read };
  yield* readHuskyFolder(context, folder);
}

/** Reads a template's hooks. They run only after git copies them to a repository, so no manager is read for them. */
export function readTemplateHooks(context: ReadContext, folder: string): Results {
  return [requestFiles(context, folder, "*", HOOK_FILE, (file) => [toHookFinding(file)])];
}
