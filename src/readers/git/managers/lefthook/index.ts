// The lefthook hook manager. It installs stubs for new events automatically, so the jobs of every event are read.
//
// This file reads the top-level settings. files.ts finds the settings files, jobs.ts lists and merges their jobs,
// job-findings.ts works out what each job runs, and agent-hooks.ts reads the hooks that lefthook gives to agents.
import { foldCase, resolve } from "../../../../machine/paths.ts";
import { memo } from "../../../../memo.ts";
import { Table } from "../../../../parsers/common/value.ts";
import type { Finding } from "../../../api/finding.ts";
import type { ReadContext, SettingsFile } from "../../../api/read-context.ts";
import type { Results } from "../../../api/results.ts";
import { readCommand, readMembers, reportUnknownShape } from "../../../shared/hooks/handler.ts";
import { readSwitch } from "../../../shared/hooks/switches.ts";
import { urlWithoutCredentials } from "../../../shared/values/credentials.ts";
import { renderValue, valueToText } from "../../../shared/values/render.ts";
import { withLintStaged } from "../lint-staged.ts";
import { type HookManager, toManagerFinding } from "../manager.ts";
import { createHeaderFinder, createHookLister, listAgentHooks, toAgentHookFinding } from "./agent-hooks.ts";
import { findClones, openSettingsFiles, REMOTE_KEYS } from "./files.ts";
import { type SharedSettings, toJobFinding } from "./job-findings.ts";
import { createMergedJob, type Job, listJobs, type MergedJob, NESTING_KEYS } from "./jobs.ts";
import { listItems, listSpellings, listStrings, listTables } from "./keys.ts";

const SCRIPT_FOLDERS = [".lefthook", ".lefthook-local", ".config/lefthook", ".config/lefthook-local"];
const FOLDER_KEYS = ["source_dir", "source_dir_local"];

/** Top-level settings. Any other top-level key is a hook: either a git event or a custom hook that is run by name. */
const SETTING_KEYS = new Set([
  ...[...FOLDER_KEYS, ...REMOTE_KEYS, "rc", "lefthook", "templates", "extends", "ai", "$schema", "min_version"],
  ...["output", "skip_output", "colors", "no_tty", "assert_lefthook_installed", "skip_lfs", "no_auto_install"],
  ...["install_non_git_hooks", "glob_matcher", "telemetry"],
]);
const ALL_HOOKS_HEADER = { when: "auto", event: "lefthook" } as const;

/** Lists the jobs of a file's hooks. A key with jobs under it is a hook even if it has the name of a setting. */
function listFileJobs(file: SettingsFile, hooks: Map<string, MergedJob>): Job[] {
  return [...file.root].flatMap(([event, value]) => {
    const hasJobs = value instanceof Table && NESTING_KEYS.some((key) => listTables(value, key).length > 0);
    if (SETTING_KEYS.has(foldCase(event)) && !hasJobs) return [];
    const [offset, merged] = [file.root.getKeyOffset(event), memo(hooks, event, createMergedJob)];
    return [...listJobs({ file, event, value, offset, merged })];
  });
}

function* readRemotes(file: SettingsFile, key: string): Results {
  const header = { ...ALL_HOOKS_HEADER, name: key };
  for (const item of listItems(file.root, key)) {
    if (!(item.value instanceof Table)) {
      yield* reportUnknownShape(file, header, item);
      continue;
    }
    const fields = item.value.without((name) => foldCase(name) === "refetch_frequency");
    for (const [name, value] of fields)
      if (foldCase(name) === "git_url") fields.set(name, urlWithoutCredentials(valueToText(value)));
    yield toManagerFinding(file, header, fields, `takes hooks from ${renderValue(fields)}`);
  }
}

function* readSettings(file: SettingsFile): Results {
  const { root } = file;
  for (const { value, offset } of listItems(root, "rc"))
    if (value)
      yield* readCommand(file, { ...ALL_HOOKS_HEADER, name: "rc" }, { value: `. ${valueToText(value)}`, offset });
  for (const command of listSpellings(root, "lefthook"))
    yield* readCommand(file, { ...ALL_HOOKS_HEADER, name: "lefthook" }, command);
  for (const templates of listItems(root, "templates"))
    yield* readMembers(file, ALL_HOOKS_HEADER, templates, (name, template) =>
      readCommand(file, { ...ALL_HOOKS_HEADER, name: `{${name}}` }, template),
    );
  for (const key of REMOTE_KEYS) yield* readRemotes(file, key);
  for (const key of root.keys()) if (FOLDER_KEYS.includes(foldCase(key))) yield* readSwitch(file, key);
}

function collectSharedSettings(
  { machine }: ReadContext,
  root: string,
  files: SettingsFile[],
  clones: string[],
): SharedSettings {
  const customFolders = files.flatMap((file) => FOLDER_KEYS.flatMap((key) => listStrings(file.root, key)));
  const names = [...new Set([...SCRIPT_FOLDERS, ...customFolders])];
  const folders = [root, ...clones].flatMap((base) =>
    names.map((name) => resolve(machine.platform, base, `./${name}`)),
  );
  const templates = files.flatMap((file) => listTables(file.root, "templates")).flatMap((table) => [...table]);
  return { root, folders, templates: new Table(templates.map(([name, text]) => [`{${name}}`, text])) };
}

export const LEFTHOOK: HookManager = {
  stubPattern: /LEFTHOOK|^(?![ \t]*#).*?\blefthook run\b/m,
  programs: ["lefthook"],
  // One file can change what another's jobs run, so all files are opened and merged before any is read.
  *read(context: ReadContext, root: string) {
    const files = yield* openSettingsFiles(context, root);
    const shared = collectSharedSettings(context, root, files, yield* findClones(context, root, files));
    const hooks = new Map<string, MergedJob>();
    const jobsByFile = new Map(files.map((file) => [file, listFileJobs(file, hooks)]));
    const agentHooks = new Map(files.map((file) => [file, listAgentHooks(file)]));
    const getHeader = createHeaderFinder([...agentHooks.values()].flat());
    const toFindings = (job: Job): Finding<SettingsFile>[] => toJobFinding(shared, getHeader(job), job);
    const listHookFindings = createHookLister([...jobsByFile.values()].flat(), toFindings);
    function* readFile(file: SettingsFile, jobs: Job[]): Results {
      yield* readSettings(file);
      for (const item of agentHooks.get(file) ?? []) yield toAgentHookFinding(file, item, listHookFindings(item.hook));
      for (const job of jobs) {
        if (!(job.value instanceof Table)) yield* reportUnknownShape(file, getHeader(job), job);
        for (const finding of toFindings(job)) yield* withLintStaged(finding);
      }
    }
    for (const [file, jobs] of jobsByFile) yield { kind: "part", file, read: () => readFile(file, jobs) };
  },
};
