// Makes docs/what-it-reads.md from the tables that the product itself runs on: npm run docs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GIT_KEPT, GIT_SETTINGS } from "../src/machine/git/environment.ts";
import { GIT_COMMANDS } from "../src/machine/git/run.ts";
import { memo } from "../src/memo.ts";
import { code } from "../src/output/markdown.ts";
import { tableMarkdown } from "../src/output/tables.ts";
import type { Location } from "../src/readers/api/tool.ts";
import { loadTools, type Toolset } from "../src/readers/tools.ts";
import { DATA_FILES } from "../src/store/data-files.ts";
import { DIRECTORY_LIST } from "../src/store/markers.ts";

export const PAGE = join(import.meta.dirname, "../docs/what-it-reads.md");

const MODULES = {
  "node:buffer": "Telling whether a name or a text is UTF-8.",
  "node:fs": "Reading the files above, waiting for their events in `watch`, writing the data directory, and printing.",
  "node:crypto":
    "SHA-256, and git's own hash to recognise a file whose line endings a checkout changed. The secret and its HMAC, and a protocol name that git cannot know.",
  "node:child_process": "Starting git.",
  "node:os":
    "The user's name, for `accept`, the machine's name, for JSON reports and footprints, and the home folder when no variable gives it.",
  "node:path": "The launcher's own paths, the folder that git is started in, and one file's path from another's.",
  "node:querystring": "Percent escapes in a file's URL.",
  "node:readline": "The answers that you type in `review`.",
  "node:util": "Parsing the command line.",
  "node:timers/promises": "Letting file events in during a long scan in `watch`.",
  "node:worker_threads":
    "One thread that passes bytes to and from a running git. It runs a function of our own, from its text.",
  "node:module": "The launcher's `require`, and the names of Node's own modules.",
};

const OWN_VARIABLES = {
  HOME: "The home folder on Linux and macOS.",
  USERPROFILE: "The home folder on Windows.",
  GLEDACH_SNARE_DATA: "The data directory, as an absolute path. `--data-dir` overrides it.",
  XDG_STATE_HOME: "Where an installed package keeps its data on Linux.",
  LOCALAPPDATA: "Where an installed package keeps its data on Windows.",
  NO_COLOR: "Turns colour off.",
  GIT_NO_REPLACE_OBJECTS: "Makes git ignore replacement refs, so there is no warning of them.",
  TERM: "`dumb` turns colour and progress off.",
};

const GIT_USES = {
  "`diff`": "Read the two sides.",
  "`log`, `find --branches`": "List the commits, or the branches and tags, and read them.",
  "`export`":
    "Read HEAD, and ask which files are ignored or tracked and, on Windows, which were checked out with CRLF.",
  "`--patch`, `review`, `--format sarif`": "Find a change's old text and its commits.",
  "`--patch`, `review`, `find`": "Ask whether a sourced file is tracked.",
  "`check`, when a command has changed past the cut": "Find the old command.",
  "`accept`, in a repository that `--repo` remembers": "Ask which files are ignored.",
  "Any command, in such a repository if the checkout matches another branch's state": "Compare the files with HEAD.",
  "Any command, in such a repository if it keeps its refs in a reftable": "List its branches.",
};

const IN_PROJECT = {
  project: "the project",
  parents: "each folder above the project, up to the root of its git work tree if it is in one",
  ancestors: "each folder above the project",
  subfolders: "[the project's subfolders](usage.md#scopes)",
  repository: "any folder of a git revision",
  "main checkout": "for a linked git worktree, the main checkout",
};

const codes = (names: readonly string[]): string => names.map(code).join(", ");
const described = (rows: Record<string, string>): string[][] =>
  Object.entries(rows).map(([name, why]) => [code(name), why]);

function folderOf(root: Location["root"]): string {
  if (typeof root === "string") return IN_PROJECT[root];
  const systems = new Map<string, string[]>();
  for (const [platform, name] of [
    ["linux", "Linux"],
    ["darwin", "macOS"],
    ["win32", "Windows"],
  ] as const) {
    const path = root[platform];
    if (path) memo(systems, path, () => []).push(name);
  }
  const usual = [...systems].map(([path, names]) =>
    names.length === 3 ? code(path) : `${names.join(", ")}: ${code(path)}`,
  );
  const moved = (root.moved ?? []).map(({ variable, append }) => code(`$${variable}${append ? `/${append}` : ""}`));
  return [...usual, ...moved].join("<br>");
}

function familyOf(root: Location["root"]): string | undefined {
  return typeof root === "string" ? undefined : root.family;
}

function familiesOf({ readers }: Toolset): string[] {
  const families = new Map<string, Map<string, boolean>>();
  for (const { root, isUnconfirmed = false } of readers.flatMap(({ reader }) => reader.locations)) {
    const family = familyOf(root);
    const folders = family === undefined ? undefined : memo(families, family, () => new Map());
    folders?.set(folderOf(root), isUnconfirmed || folders.get(folderOf(root)));
  }
  return [...families].flatMap(([family, folders]) => {
    const rows = [...folders].map(([folder, isUnconfirmed]) => [`${folder}${isUnconfirmed ? " †" : ""}`]);
    return [...tableMarkdown([`Each of these is ${family}`], rows), ""];
  });
}

function sectionOf({ tool, reader: { ignores, locations } }: Toolset["readers"][number]): string[] {
  const byTakes = new Map<string, Map<string, Set<string>>>();
  for (const { takes, root, path, isUnconfirmed } of locations) {
    const family = familyOf(root);
    memo(
      memo(byTakes, takes, () => new Map()),
      family ? `[${family}](#editors-folders)` : folderOf(root),
      () => new Set(),
    ).add(`${path === "" ? "that path" : code(path)}${isUnconfirmed && !family ? " †" : ""}`);
  }
  const tables = [...byTakes].flatMap(([takes, roots]) => {
    const rows = [...roots].map(([folder, paths]) => [folder, [...paths].join(", ")]);
    return [`Taken: ${takes}.`, "", ...tableMarkdown(["In", "Paths"], rows), ""];
  });
  return [
    `### ${tool.title} (${code(tool.name)})`,
    "",
    `Its own docs: <${tool.docs}>`,
    "",
    ...tables,
    `Ignored: ${ignores}`,
    "",
  ];
}

function variablesOf({ readers }: Toolset): Record<string, string> {
  const moves = new Map<string, Set<string>>();
  for (const { tool, reader } of readers) {
    for (const { root } of reader.locations)
      for (const { variable } of (typeof root === "string" ? undefined : root.moved) ?? [])
        memo(moves, variable, () => new Set()).add(tool.title);
  }
  const all: Record<string, string> = { ...OWN_VARIABLES };
  for (const [name, titles] of moves)
    all[name] = `${all[name] ?? ""} Moves settings of ${[...titles].join(", ")}.`.trim();
  return all;
}

export async function page(): Promise<string> {
  const toolset = await loadTools(true);
  return [
    "# What it reads, writes and starts",
    "",
    "Generated by `npm run docs` from the tools' own modules. The tests fail when this page is stale, or when the",
    "source uses a Node module or an environment variable that is not explained here.",
    "",
    "**Nothing leaves the machine.** No network module is loaded and `fetch` is never called. A network share is opened",
    "only if your home folder, or a folder that you name, is on it.",
    "",
    "`~` is the home folder, `*` any text in a name, and `**` any folders. A folder that a `$VARIABLE` names is read",
    "besides the usual one. † marks an unconfirmed place: it is read because that is cheap and makes no noise, though neither",
    "the tool's source, its docs nor a run of it showed that the tool uses it.",
    "",
    "## Read by default",
    "",
    ...toolset.readers.filter(({ deep }) => !deep).flatMap(sectionOf),
    "### Besides",
    "",
    "- `.git` and `.git/HEAD` in a folder and its parents, to find the root of a work tree. When `.git` is a file, the",
    "  path in it. In a repository that `accept --repo` remembers, also its branches and its records of worktrees.",
    "- For a change's old text, the same file in a plugin's other version folders.",
    "- The file that `--approved` names.",
    "- For a [footprint](footprint.md#what-is-stored), the names in the folder above a path that is missing.",
    "- The package's own files, and in a checkout its sources, to tell whether the build is stale.",
    "",
    "## Read with `--deep`",
    "",
    "Scripts are read wherever a command names them, and so is the nearest `package.json` when it runs an npm script",
    "([the rules](deep.md#scripts)). Only their size and hash are kept. `explain` follows scripts without `--deep` too.",
    "Of any server's `envFile`, [the variables that act on it](deep.md#variables) are taken.",
    "",
    ...toolset.readers.filter(({ deep }) => deep).flatMap(sectionOf),
    "## Searched with `-r`",
    "",
    "The names in every folder below the ones named, to find those that hold one of the paths above. Some are",
    "[passed over](reference.md#folders-that-are-passed-over). In a tool's own folder, such as `~/.claude`, only linked worktrees and what is under `worktrees` count as projects.",
    "",
    "## Editors' folders",
    "",
    ...familiesOf(toolset),
    "## Environment variables",
    "",
    ...tableMarkdown(["Variable", "Use"], described(variablesOf(toolset))),
    "",
    "## Files written",
    "",
    `These are in the [data directory](usage.md#the-data-directory). Unless you name that directory, its path is also [noted](usage.md#a-lost-baseline) in \`~/${DIRECTORY_LIST}\`. Nothing else is written.`,
    "A new file is readable by you alone, and one that is replaced keeps its permissions. The footprints, `alarms.json`, `marker.json` and a new `secret` have the baseline's.",
    "",
    ...tableMarkdown(["File", "What it is"], described(DATA_FILES)),
    "",
    "## The one program started",
    "",
    `That is \`git\`, found on \`PATH\`, for ${codes(GIT_COMMANDS)}.`,
    "It turns off the pager, the file-system monitor, hooks and `fetch.bundleURI`.",
    `git gets your environment without any \`GIT_*\` variable except ${codes(GIT_KEPT)},`,
    `and with ${codes(Object.entries(GIT_SETTINGS).map(([name, value]) => `${name}=${value}`))}.`,
    "Of the settings that variables or `git -c` give, only `safe.*` is passed on. Object folders that variables name become alternates,",
    "and a bare repository that `GIT_DIR` names is allowed, so that `diff` works in a `pre-receive` hook.",
    "",
    ...tableMarkdown(["Started by", "To"], Object.entries(GIT_USES)),
    "",
    "## Node modules",
    "",
    ...tableMarkdown(["Module", "Use"], described(MODULES)),
    "",
  ].join("\n");
}

if (process.argv[1] === import.meta.filename) writeFileSync(PAGE, await page());
