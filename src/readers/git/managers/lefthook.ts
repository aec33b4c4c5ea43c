// The lefthook hook manager. It installs stubs for new events automatically, so the jobs of every event are read.
import type { Run } from "../../../analysis/base/trace.ts";
import { splitGlobPrefix } from "../../../machine/globs.ts";
import { join } from "../../../machine/paths.ts";
import { type LocatedValue, lookUp, Table, toList, toStringList } from "../../../parsers/common/value.ts";
import { type ReadContext, type SettingsFile, withContext } from "../../api/read-context.ts";
import { type Results, requestFiles, requestReferencedFiles } from "../../api/results.ts";
import { chooseFormatByExtension } from "../../shared/formats/yaml.ts";
import { type FindingHeader, readCommand, readMembers, reportUnknownShape } from "../../shared/hooks/handler.ts";
import { createRuns, withEnv } from "../../shared/hooks/handler-commands.ts";
import { readSwitch } from "../../shared/hooks/switches.ts";
import { urlWithoutCredentials } from "../../shared/values/credentials.ts";
import {
  formatAlternatives,
  type LabelledText,
  MAX_ALTERNATIVES,
  renderValue,
  valueToText,
} from "../../shared/values/render.ts";
import { substituteText } from "../../shared/values/substitutions.ts";
import { toHookHeader } from "../common/events.ts";
import { resolveGitPath } from "../common/paths.ts";
import { withLintStaged } from "./lint-staged.ts";
import { type HookManager, toManagerFinding } from "./manager.ts";

const SETTINGS_FILES = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((stem) =>
  ["", "-local"].flatMap((kind) => ["yml", "yaml", "toml", "json", "jsonc"].map((type) => `${stem}${kind}.${type}`)),
);
const SCRIPT_FOLDERS = [".lefthook", ".lefthook-local", ".config/lefthook", ".config/lefthook-local"];
const FOLDER_KEYS = ["source_dir", "source_dir_local"];

/** Top-level settings. Any other top-level key is a hook: either a git event or a custom hook that is run by name. */
const NON_HOOK_KEYS = new Set([
  ...[...FOLDER_KEYS, "rc", "lefthook", "templates", "extends", "remotes", "remote", "ai", "$schema", "min_version"],
  ...["output", "skip_output", "colors", "no_tty", "assert_lefthook_installed", "skip_lfs", "no_auto_install"],
  ...["install_non_git_hooks", "glob_matcher", "telemetry"],
]);
const COSMETIC_KEYS = new Set([
  ...["name", "tags", "exclude_tags", "fail_text", "priority", "parallel", "piped", "follow", "timeout", "interactive"],
  ...["use_stdin", "stage_fixed", "fail_on_changes", "fail_on_changes_diff", "glob", "exclude", "file_types"],
]);
const NESTING_KEYS = ["commands", "scripts", "jobs", "setup", "group"];
const ALL_HOOKS_HEADER = { when: "auto", event: "lefthook" } as const;

/** What a job inherits from the settings files, its hook and its enclosing groups. */
interface JobContext {
  file: SettingsFile;
  /** The folders that may contain scripts, in a subfolder for each event. */
  folders: readonly string[];
  /** The replacement for each `{name}` in a command. */
  templates: Table;
  cwd?: string;
  env?: Table;
}

/** Returns the commands that list a job's files or decide whether the job runs. */
function getHelperCommands(job: Table): LabelledText[] {
  const conditions = ["skip", "only"].flatMap((key) =>
    toList(job.get(key)).flatMap((condition) =>
      toStringList(condition instanceof Table ? condition.get("run") : null).map((run) => [key, run] as const),
    ),
  );
  return [...toStringList(job.get("files")).map((run) => ["files", run] as const), ...conditions];
}

function getScriptRuns({ file: { context }, folders }: JobContext, event: string, script: string, job: Table): Run[] {
  const paths = folders.map((folder) => resolveGitPath(context.machine, folder, join(event, script)));
  const line = `${job.string("runner") ?? ""} "\${THIS_FILE}" ${job.string("args") ?? ""}`;
  return paths
    .filter((path) => context.machine.files.kind(path))
    .flatMap((THIS_FILE) => createRuns({ ...context, variables: { THIS_FILE } }, line, "posix"));
}

/** Reads a hook, a group or a job, which all have the same shape: first its own command, then the nested jobs. */
function* readJob(parent: JobContext, inherited: FindingHeader, member: LocatedValue, scriptName?: string): Results {
  const { file } = parent;
  const job = member.value;
  if (!(job instanceof Table)) return yield* reportUnknownShape(file, inherited, member);
  const header = job.get("skip") === true ? { ...inherited, canBlock: false } : inherited;
  const env = new Table([...(parent.env ?? []), ...(job.table("env") ?? [])]);
  const jobContext = { ...parent, cwd: job.string("root") ?? parent.cwd, env };
  const fields = job.without((key) => COSMETIC_KEYS.has(key) || NESTING_KEYS.includes(key));
  const script = scriptName ?? job.string("script");
  if (fields.size > 0 || script !== undefined) {
    const words = [job.get("runner"), script, job.get("run"), job.get("args")].flatMap(toList).map(valueToText);
    const [line, helpers] = [words.join(" ").trim(), getHelperCommands(job)];
    const commands = [...(job.has("run") ? [line] : []), ...helpers.map(([, command]) => command)];
    const options = new Table([...jobContext.templates, ["{lefthook_job_name}", header.name ?? ""]]);
    const runs = (): Run[] => [
      ...commands.flatMap((command) =>
        createRuns(
          file.context,
          substituteText({ ...file.context, substitutions: options }, command),
          "posix",
          jobContext.cwd,
        ),
      ),
      ...(script === undefined ? [] : getScriptRuns(jobContext, header.event, script, job)),
    ];
    const text = formatAlternatives([["run", line]], helpers.slice(0, MAX_ALTERNATIVES)) || renderValue(fields);
    const finding = toManagerFinding(file, header, fields, text, () => withEnv(runs(), env));
    yield* withLintStaged({ ...finding, otherFields: Table.of({ root: jobContext.cwd }) });
  }
  for (const key of ["commands", "scripts"])
    yield* readMembers(file, header, lookUp(job, [key]), (name, member) =>
      key === "scripts"
        ? readJob(jobContext, { ...header, name }, { ...member, value: member.value ?? Table.at(member.offset) }, name)
        : readJob(jobContext, { ...header, name }, member),
    );
  for (const key of ["setup", "jobs", "group"])
    for (const value of toList(job.get(key))) {
      const name = (value instanceof Table && value.string("name")) || header.name;
      yield* readJob(jobContext, { ...header, name }, { value, offset: job.getKeyOffset(key) });
    }
}

function* readRemotes(file: SettingsFile, key: string): Results {
  for (const value of toList(file.root.get(key))) {
    if (!(value instanceof Table)) {
      yield* reportUnknownShape(
        file,
        { ...ALL_HOOKS_HEADER, name: key },
        { value, offset: file.root.getKeyOffset(key) },
      );
      continue;
    }
    const address = urlWithoutCredentials(valueToText(value.get("git_url") ?? ""));
    const fields = value.without((name) => name === "refetch_frequency").set("git_url", address);
    yield toManagerFinding(file, { ...ALL_HOOKS_HEADER, name: key }, fields, `takes hooks from ${renderValue(fields)}`);
  }
}

function* readSettings(jobContext: JobContext): Results {
  const { file } = jobContext;
  const { root } = file;
  const [rc] = toStringList(root.get("rc"));
  if (rc)
    yield* readCommand(
      file,
      { ...ALL_HOOKS_HEADER, name: "rc" },
      { value: `. ${rc}`, offset: root.getKeyOffset("rc") },
    );
  yield* readCommand(file, { ...ALL_HOOKS_HEADER, name: "lefthook" }, lookUp(root, ["lefthook"]));
  yield* readMembers(file, ALL_HOOKS_HEADER, lookUp(root, ["templates"]), (name, template) =>
    readCommand(file, { ...ALL_HOOKS_HEADER, name: `{${name}}` }, template),
  );
  for (const key of ["remotes", "remote"]) yield* readRemotes(file, key);
  for (const key of FOLDER_KEYS) yield* readSwitch(file, key);
  for (const [event, value] of root)
    if (!NON_HOOK_KEYS.has(event))
      yield* readJob(jobContext, toHookHeader(event), { value, offset: root.getKeyOffset(event) });
}

export const LEFTHOOK: HookManager = {
  stubPattern: /LEFTHOOK/,
  programs: ["lefthook"],
  // One file can set the script folders and templates for another, so all files are opened before any is read.
  *read(context: ReadContext, root: string) {
    const files: SettingsFile[] = [];
    const collect = (file: SettingsFile): Results => {
      files.push(file);
      return [];
    };
    for (const name of SETTINGS_FILES) yield requestFiles(context, root, name, chooseFormatByExtension(name), collect);
    const extended = new Set<string>();
    for (const file of files)
      for (const pattern of toStringList(file.root.get("extends"))) {
        if (extended.has(pattern)) continue;
        extended.add(pattern);
        const [fixedPart, wildcardPart] = splitGlobPrefix(pattern);
        const path = resolveGitPath(context.machine, root, fixedPart);
        yield requestReferencedFiles(
          withContext(file, { via: context.via }),
          path,
          wildcardPart,
          chooseFormatByExtension(pattern),
          collect,
        );
      }
    const customFolders = files.flatMap((file) => FOLDER_KEYS.flatMap((key) => toStringList(file.root.get(key))));
    const folders = [...new Set([...SCRIPT_FOLDERS, ...customFolders])].map((folder) =>
      resolveGitPath(context.machine, root, folder),
    );
    const templateEntries = files.flatMap((file) => [...(file.root.table("templates") ?? [])]);
    const templates = new Table(templateEntries.map(([name, text]) => [`{${name}}`, text]));
    for (const file of files) yield { kind: "part", file, read: () => readSettings({ file, folders, templates }) };
  },
};
