// The lefthook hook manager. It installs stubs for new events automatically, so the jobs of every event are read.
import type { Run } from "../../../analysis/trace.ts";
import { fixedAndWild } from "../../../machine/globs.ts";
import { join } from "../../../machine/paths.ts";
import { type Found, listOf, lookUp, stringsOf, Table } from "../../../parsers/value.ts";
import { type ReadContext, type SettingsFile, withContext } from "../../api/read-context.ts";
import { eachFile, eachNamed, type Results } from "../../api/results.ts";
import { formatByName } from "../../shared/formats/yaml.ts";
import { type Heading, readCommand, readMembers, unknownShape } from "../../shared/hooks/handler.ts";
import { runsAt, withEnv } from "../../shared/hooks/launch.ts";
import { readSwitch } from "../../shared/hooks/switches.ts";
import { addressWithoutCredentials } from "../../shared/values/credentials.ts";
import { asText, type Labelled, MOST_ALTERNATIVES, render, withAlternatives } from "../../shared/values/describe.ts";
import { filledText } from "../../shared/values/options.ts";
import { headingOf } from "../events.ts";
import { pathFrom } from "../paths.ts";
import { withLintStaged } from "./lint-staged.ts";
import { commandFinding, type Manager } from "./manager.ts";

const SETTINGS = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((stem) =>
  ["", "-local"].flatMap((kind) => ["yml", "yaml", "toml", "json", "jsonc"].map((type) => `${stem}${kind}.${type}`)),
);
const SCRIPT_FOLDERS = [".lefthook", ".lefthook-local", ".config/lefthook", ".config/lefthook-local"];
const FOLDER_KEYS = ["source_dir", "source_dir_local"];

/** Top-level settings. Any other top-level key is a hook: either a git event or a custom hook that is run by name. */
const NOT_HOOKS = new Set([
  ...[...FOLDER_KEYS, "rc", "lefthook", "templates", "extends", "remotes", "remote", "ai", "$schema", "min_version"],
  ...["output", "skip_output", "colors", "no_tty", "assert_lefthook_installed", "skip_lfs", "no_auto_install"],
  ...["install_non_git_hooks", "glob_matcher", "telemetry"],
]);
const COSMETIC = new Set([
  ...["name", "tags", "exclude_tags", "fail_text", "priority", "parallel", "piped", "follow", "timeout", "interactive"],
  ...["use_stdin", "stage_fixed", "fail_on_changes", "fail_on_changes_diff", "glob", "exclude", "file_types"],
]);
const NESTING = ["commands", "scripts", "jobs", "setup", "group"];
const OF_ALL = { when: "auto", event: "lefthook" } as const;

/** What a job inherits from the settings files, its hook and its enclosing groups. */
interface Around {
  file: SettingsFile;
  /** The folders that may contain scripts, in a subfolder for each event. */
  folders: readonly string[];
  /** The replacement for each `{name}` in a command. */
  templates: Table;
  cwd?: string;
  env?: Table;
}

/** Returns the commands that list a job's files or decide whether the job runs. */
function helpersOf(job: Table): Labelled[] {
  const conditions = ["skip", "only"].flatMap((key) =>
    listOf(job.get(key)).flatMap((one) =>
      stringsOf(one instanceof Table ? one.get("run") : null).map((run) => [key, run] as const),
    ),
  );
  return [...stringsOf(job.get("files")).map((run) => ["files", run] as const), ...conditions];
}

function scriptRuns({ file: { context }, folders }: Around, event: string, script: string, job: Table): Run[] {
  const paths = folders.map((folder) => pathFrom(context.machine, folder, join(event, script)));
  const line = `${job.string("runner") ?? ""} "\${THIS_FILE}" ${job.string("args") ?? ""}`;
  return paths
    .filter((path) => context.machine.files.kind(path))
    .flatMap((THIS_FILE) => runsAt({ ...context, variables: { THIS_FILE } }, line, "posix"));
}

/** Reads a hook, a group or a job, which all have the same shape: first its own command, then the nested jobs. */
function* readJob(outer: Around, heading: Heading, found: Found, named?: string): Results {
  const { file } = outer;
  const job = found.value;
  if (!(job instanceof Table)) return yield* unknownShape(file, heading, found);
  const env = new Table([...(outer.env ?? []), ...(job.table("env") ?? [])]);
  const around = { ...outer, cwd: job.string("root") ?? outer.cwd, env };
  const fields = job.without((key) => COSMETIC.has(key) || NESTING.includes(key));
  const script = named ?? job.string("script");
  if (fields.size > 0 || script !== undefined) {
    const words = [job.get("runner"), script, job.get("run"), job.get("args")].flatMap(listOf).map(asText);
    const [line, helpers] = [words.join(" ").trim(), helpersOf(job)];
    const commands = [...(job.has("run") ? [line] : []), ...helpers.map(([, command]) => command)];
    const options = new Table([...around.templates, ["{lefthook_job_name}", heading.name ?? ""]]);
    const runs = (): Run[] => [
      ...commands.flatMap((command) =>
        runsAt(file.context, filledText({ ...file.context, options }, command), "posix", around.cwd),
      ),
      ...(script === undefined ? [] : scriptRuns(around, heading.event, script, job)),
    ];
    const text = withAlternatives([["run", line]], helpers.slice(0, MOST_ALTERNATIVES)) || render(fields);
    yield* withLintStaged(commandFinding(file, heading, fields, text, () => withEnv(runs(), env)));
  }
  for (const key of ["commands", "scripts"])
    yield* readMembers(file, heading, lookUp(job, [key]), (name, member) =>
      key === "scripts"
        ? readJob(around, { ...heading, name }, { ...member, value: member.value ?? Table.at(member.offset) }, name)
        : readJob(around, { ...heading, name }, member),
    );
  for (const key of ["setup", "jobs", "group"])
    for (const value of listOf(job.get(key))) {
      const name = (value instanceof Table && value.string("name")) || heading.name;
      yield* readJob(around, { ...heading, name }, { value, offset: job.offsetOf(key) });
    }
}

function* readRemotes(file: SettingsFile, key: string): Results {
  for (const value of listOf(file.root.get(key))) {
    if (!(value instanceof Table)) {
      yield* unknownShape(file, { ...OF_ALL, name: key }, { value, offset: file.root.offsetOf(key) });
      continue;
    }
    const address = addressWithoutCredentials(asText(value.get("git_url") ?? ""));
    const fields = value.without((name) => name === "refetch_frequency").set("git_url", address);
    yield commandFinding(file, { ...OF_ALL, name: key }, fields, `takes hooks from ${render(fields)}`);
  }
}

function* readSettings(around: Around): Results {
  const { file } = around;
  const { root } = file;
  const [rc] = stringsOf(root.get("rc"));
  if (rc) yield* readCommand(file, { ...OF_ALL, name: "rc" }, { value: `. ${rc}`, offset: root.offsetOf("rc") });
  yield* readCommand(file, { ...OF_ALL, name: "lefthook" }, lookUp(root, ["lefthook"]));
  yield* readMembers(file, OF_ALL, lookUp(root, ["templates"]), (name, template) =>
    readCommand(file, { ...OF_ALL, name: `{${name}}` }, template),
  );
  for (const key of ["remotes", "remote"]) yield* readRemotes(file, key);
  for (const key of FOLDER_KEYS) yield* readSwitch(file, key);
  for (const [event, value] of root)
    if (!NOT_HOOKS.has(event)) yield* readJob(around, headingOf(event), { value, offset: root.offsetOf(event) });
}

export const LEFTHOOK: Manager = {
  mark: /LEFTHOOK/,
  programs: ["lefthook"],
  // One file can set the script folders and templates for another, so all files are opened before any is read.
  *read(context: ReadContext, root: string) {
    const files: SettingsFile[] = [];
    const keep = (file: SettingsFile): Results => {
      files.push(file);
      return [];
    };
    for (const name of SETTINGS) yield eachFile(context, root, name, formatByName(name), keep);
    const extended = new Set<string>();
    for (const file of files)
      for (const written of stringsOf(file.root.get("extends"))) {
        if (extended.has(written)) continue;
        extended.add(written);
        const [fixed, rest] = fixedAndWild(written);
        const path = pathFrom(context.machine, root, fixed);
        yield eachNamed(withContext(file, { via: context.via }), path, rest, formatByName(written), keep);
      }
    const moved = files.flatMap((file) => FOLDER_KEYS.flatMap((key) => stringsOf(file.root.get(key))));
    const folders = [...new Set([...SCRIPT_FOLDERS, ...moved])].map((folder) =>
      pathFrom(context.machine, root, folder),
    );
    const named = files.flatMap((file) => [...(file.root.table("templates") ?? [])]);
    const templates = new Table(named.map(([name, text]) => [`{${name}}`, text]));
    for (const file of files) yield { kind: "part", file, read: () => readSettings({ file, folders, templates }) };
  },
};
