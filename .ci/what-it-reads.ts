// Generates docs/what-it-reads.md from the same tables that the scanner uses. Run it with `npm run docs`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FORCED_GIT_VARIABLES, INHERITED_GIT_VARIABLES } from "../src/machine/git/process/environment.ts";
import { GIT_COMMANDS } from "../src/machine/git/process/run-git.ts";
import { memo } from "../src/memo.ts";
import { toCodeSpan } from "../src/output/markdown.ts";
import { formatMarkdownTable } from "../src/output/tables.ts";
import type { Location } from "../src/readers/api/tool.ts";
import { loadTools, type Toolset } from "../src/readers/tools.ts";
import { DATA_FILES } from "../src/store/data-files.ts";
import { DATA_DIRECTORY_LIST_PATH } from "../src/store/markers.ts";

export const PAGE_PATH = join(import.meta.dirname, "../docs/what-it-reads.md");

/** Why each Node module is imported. The audit test fails if the source imports one that is not listed. */
const MODULE_USES = {
  "node:buffer": "Checking whether a name or a text is valid UTF-8.",
  "node:fs": "Reading the files above, watching them in `watch`, writing to the data directory, and printing.",
  "node:crypto":
    "SHA-256 digests, and git's object hash to recognise a file whose line endings a checkout changed. Also the secret and its HMAC, a random protocol name that git cannot support, and the token that fences the Action's log.",
  "node:child_process": "Starting git.",
  "node:os":
    "The user name for `accept`, the host name for JSON reports and the scan cache, and the home folder if no variable sets it.",
  "node:path": "The launcher's own paths, git's working directory, and relative paths between files.",
  "node:querystring": "Decoding percent escapes in file URLs.",
  "node:readline": "Reading your answers in `review` and `accept`.",
  "node:v8": "Telling V8 to optimise later during a deep scan, which saves processor time.",
  "node:util": "Parsing the command line.",
  "node:timers/promises": "Letting file events be handled during a long scan in `watch`.",
  "node:worker_threads":
    "One thread that passes bytes to and from a running git process. It runs the source text of one of this package's functions.",
  "node:module":
    "The launcher's `require`, running an installed copy that has no build, and the list of Node's built-in modules.",
  "node:url": "The URL of the launcher's own source folder.",
};

/** The environment variables that the program reads for itself. The tools' variables come from their modules. */
const PROGRAM_VARIABLES = {
  HOME: "The home folder on Linux and macOS.",
  USERPROFILE: "The home folder on Windows.",
  GLEDACH_SNARE_DATA: "The data directory, as an absolute path. `--data-dir` overrides it.",
  XDG_STATE_HOME: "Where an installed package keeps its data on Linux.",
  LOCALAPPDATA: "Where an installed package keeps its data on Windows.",
  PATH: "Where git is found. `init` writes git's folder into a guard.",
  GLEDACH_SNARE_GUARD: "Set by the shell guard, so that `doctor` can tell that it is active and check its paths.",
  NO_COLOR: "Turns colour off.",
  GIT_NO_REPLACE_OBJECTS: "Makes git ignore replacement refs, so the warning about them is not shown.",
  TERM: "`dumb` turns colour and progress off.",
  GITHUB_EVENT_NAME: "In the GitHub Action: the event that started the run.",
  GITHUB_EVENT_PATH: "In the GitHub Action: the file that describes the event, which is read.",
  GITHUB_SHA: "In the GitHub Action: the commit that the run is for.",
  GITHUB_STEP_SUMMARY: "In the GitHub Action: the file to which the job summary is appended.",
  GITHUB_OUTPUT: "In the GitHub Action: the file to which the outputs are appended.",
  "INPUT_*": "In the GitHub Action: its inputs.",
};

/** Which commands start git, and why. */
const GIT_USES = {
  "`diff`, the GitHub Action": "Read the two sides of the comparison.",
  "`log`, `find --branches`": "List the commits, or the branches and tags, and read them.",
  "`export`":
    "Read HEAD, and find out which files are ignored or tracked and, on Windows, which were checked out with CRLF.",
  "`--patch`, `review`, `--format sarif`": "Find a change's old text and its commits.",
  "`--patch`, `review`, `find`": "Check whether a sourced file is tracked.",
  "`check`, when a long command has changed in its truncated part": "Find the old command.",
  "`accept`, in a repository that was accepted with `--repo`": "Find out which files are ignored.",
  "Any command, in such a repository if the checkout matches another branch's baseline": "Compare the files with HEAD.",
  "Any command, in such a repository if it keeps its refs in a reftable": "List its branches.",
};

const PROJECT_ROOT_LABELS = {
  project: "the project",
  parents: "each folder above the project, up to the root of its git work tree if it is in one",
  ancestors: "each folder above the project",
  subfolders: "[the project's subfolders](internals.md#scopes)",
  tree: "the project and [its subfolders](internals.md#scopes)",
  repository: "any folder of a git revision",
  "main checkout": "for a linked git worktree, the main checkout",
};

const formatCodeList = (names: readonly string[]): string => names.map(toCodeSpan).join(", ");
const toDescriptionRows = (rows: Record<string, string>): string[][] =>
  Object.entries(rows).map(([name, why]) => [toCodeSpan(name), why]);

function formatRoot(root: Location["root"]): string {
  if (typeof root === "string") return PROJECT_ROOT_LABELS[root];
  const platformsByPath = new Map<string, string[]>();
  for (const [platform, name] of [
    ["linux", "Linux"],
    ["darwin", "macOS"],
    ["win32", "Windows"],
  ] as const) {
    const path = root[platform];
    if (path) memo(platformsByPath, path, () => []).push(name);
  }
  const defaultPaths = [...platformsByPath].map(([path, names]) =>
    names.length === 3 ? toCodeSpan(path) : `${names.join(", ")}: ${toCodeSpan(path)}`,
  );
  const relocatedPaths = (root.relocations ?? []).map(({ variable, append }) =>
    toCodeSpan(`$${variable}${append ? `/${append}` : ""}`),
  );
  return [...defaultPaths, ...relocatedPaths].join("<br>");
}

function getFamily(root: Location["root"]): string | undefined {
  return typeof root === "string" ? undefined : root.family;
}

/** Renders one table for each family of similar roots, such as the user folders of all VS Code forks. */
function renderFamilies({ readers }: Toolset): string[] {
  const families = new Map<string, Map<string, boolean>>();
  for (const { root, isUnconfirmed = false } of readers.flatMap(({ reader }) => reader.locations)) {
    const family = getFamily(root);
    const folders = family === undefined ? undefined : memo(families, family, () => new Map());
    folders?.set(formatRoot(root), isUnconfirmed || folders.get(formatRoot(root)));
  }
  return [...families].flatMap(([family, folders]) => {
    const rows = [...folders].map(([folder, isUnconfirmed]) => [`${folder}${isUnconfirmed ? " †" : ""}`]);
    return [...formatMarkdownTable([`Each of these is ${family}`], rows), ""];
  });
}

/** Renders one reader's section. Locations that have the same description share a table. */
function renderSection({ tool, reader: { ignores, locations } }: Toolset["readers"][number]): string[] {
  const byDescription = new Map<string, Map<string, Set<string>>>();
  for (const { description, root, path, isUnconfirmed } of locations) {
    const family = getFamily(root);
    memo(
      memo(byDescription, description, () => new Map()),
      family ? `[${family}](#editors-folders)` : formatRoot(root),
      () => new Set(),
    ).add(`${path === "" ? "that path" : toCodeSpan(path)}${isUnconfirmed && !family ? " †" : ""}`);
  }
  const tables = [...byDescription].flatMap(([description, roots]) => {
    const rows = [...roots].map(([folder, paths]) => [folder, [...paths].join(", ")]);
    return [`Reads: ${description}.`, "", ...formatMarkdownTable(["In", "Paths"], rows), ""];
  });
  return [
    `### ${tool.title} (${toCodeSpan(tool.name)})`,
    "",
    `The tool's documentation: <${tool.docs}>`,
    "",
    ...tables,
    `Ignores: ${ignores}`,
    "",
  ];
}

function describeVariables({ readers }: Toolset): Record<string, string> {
  const toolsByVariable = new Map<string, Set<string>>();
  for (const { tool, reader } of readers) {
    for (const { root } of reader.locations)
      for (const { variable } of (typeof root === "string" ? undefined : root.relocations) ?? [])
        memo(toolsByVariable, variable, () => new Set()).add(tool.title);
  }
  const descriptions: Record<string, string> = { ...PROGRAM_VARIABLES };
  for (const [name, titles] of toolsByVariable)
    descriptions[name] = `${descriptions[name] ?? ""} Moves settings of ${[...titles].join(", ")}.`.trim();
  return descriptions;
}

export async function renderPage(): Promise<string> {
  const toolset = await loadTools(true);
  return [
    "# What it reads, writes and starts",
    "",
    "Generated by `npm run docs` from each tool's module. The tests fail if this page is out of date, or if the",
    "source uses a Node module or an environment variable that is not explained here.",
    "",
    "**Nothing leaves the machine.** No network module is loaded and `fetch` is never called. A network share is opened",
    "only if your home folder, or a folder that you name, is on it.",
    "",
    "`~` is the home folder, `*` matches any text in a name, and `**` any depth of folders. A folder that a `$VARIABLE`",
    "names is read in addition to the usual one. † marks an unconfirmed location: neither the tool's source, its docs nor a",
    "test run showed that the tool uses it. It is read anyway, because that is cheap and causes no false alarms.",
    "",
    "## Read by default",
    "",
    ...toolset.readers.filter(({ deep }) => !deep).flatMap(renderSection),
    "### Other files",
    "",
    "- `.git` and `.git/HEAD` in a folder and its parents, to find the root of a work tree. If `.git` is a file, the path",
    "  that it contains. In a repository accepted with `accept --repo`, also the branches and the worktree records.",
    "- The same file in a plugin's other version folders, to find the old text of a change.",
    "- The file that `--approved` names.",
    "- The names in the parent folder of a missing path, for the [scan cache](internals.md#the-scan-cache).",
    "- For `doctor`: your shell's start-up files, and the user settings of Claude Code, Codex and Gemini CLI, to find guards.",
    "- The package's own files and, in a checkout, its sources, to detect a stale build.",
    "",
    "## Read with `--deep`",
    "",
    "Scripts are read wherever a command names them. If a command runs an npm script, the nearest `package.json` is read too",
    "([details](coverage.md#scripts)). Only each file's size and hash are stored. `explain` follows scripts even without `--deep`.",
    "From a server's `envFile`, only [the variables that affect the server](coverage.md#environment-variables) are reported.",
    "",
    ...toolset.readers.filter(({ deep }) => deep).flatMap(renderSection),
    "## Searched with `-r`",
    "",
    "Every folder below the given ones is listed, to find those that contain one of the paths above. Some folders are",
    "[skipped](reference.md#skipped-folders). In a tool's own folder, such as `~/.claude`, only linked worktrees and folders under `worktrees` count as projects.",
    "",
    "## Editors' folders",
    "",
    ...renderFamilies(toolset),
    "## Environment variables",
    "",
    ...formatMarkdownTable(["Variable", "Use"], toDescriptionRows(describeVariables(toolset))),
    "",
    "## Files written",
    "",
    `These are in the [data directory](getting-started.md#the-data-directory). Unless you choose that directory yourself, its path is also [recorded](getting-started.md#a-lost-baseline) in \`~/${DATA_DIRECTORY_LIST_PATH}\`. Nothing else is written.`,
    "The GitHub Action writes none of these, only its job summary, its outputs and the SARIF report that you name.",
    "A new file is readable only by you, and a replaced file keeps its permissions. The scan cache files, `alarms.json`, `marker.json` and a new `secret` get the baseline's permissions.",
    "",
    ...formatMarkdownTable(["File", "What it is"], toDescriptionRows(DATA_FILES)),
    "",
    "## The one program started",
    "",
    `The only program started is \`git\`, found on \`PATH\`, with the subcommands ${formatCodeList(GIT_COMMANDS)}.`,
    "The pager, the file-system monitor, hooks and `fetch.bundleURI` are turned off.",
    `git gets your environment without any \`GIT_*\` variable except ${formatCodeList(INHERITED_GIT_VARIABLES)},`,
    `and with ${formatCodeList(Object.entries(FORCED_GIT_VARIABLES).map(([name, value]) => `${name}=${value}`))}.`,
    "Of the git settings that come from variables or `git -c`, only `safe.*` is passed on. Object folders named by variables become alternates,",
    "and a bare repository named by `GIT_DIR` is allowed, so that `diff` works in a `pre-receive` hook.",
    "",
    ...formatMarkdownTable(["Started by", "To"], Object.entries(GIT_USES)),
    "",
    "## Node modules",
    "",
    ...formatMarkdownTable(["Module", "Use"], toDescriptionRows(MODULE_USES)),
    "",
  ].join("\n");
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE_PATH, await renderPage());
