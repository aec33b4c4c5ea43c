// What a runtime loads without being told to.

import { ancestors, dirname, join } from "../../machine/paths.ts";
import { lookUp, stringsOf, Table } from "../../parsers/value.ts";
import type { Text } from "../base/partial-text.ts";
import { atPath, isPlaceholder, probe } from "../context/empty-project.ts";
import { stepInProject } from "../context/project-probes.ts";
import { leaveOpen, watchFolder } from "../fallbacks/dynamic-loads.ts";
import { isFile, kindOf, namesIn } from "../files/file-queries.ts";
import { isKnown, pathOf } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { runCode, runFile } from "../follow/follow-file.ts";
import { loadEnvFile } from "../follow/follow-variable.ts";
import { languageByExtension } from "../languages.ts";
import { followImports } from "../modules/follow-modules.ts";
import { pythonTargets } from "../modules/javascript-imports.ts";
import { TASK_FILES, words } from "../programs.ts";
import { type Call, isFirstVisit, type Walk } from "../state.ts";

/** The standard modules that others import. A file of such a name on the path takes its place, whoever imports it. */
const STANDARD_MODULES = words(
  "abc argparse array ast asyncio base64 bdb binascii bisect bz2 calendar cmd code codecs codeop collections compression " +
    "concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses datetime decimal difflib dis email " +
    "encodings enum fcntl fnmatch fractions functools genericpath getopt getpass gettext glob grp gzip hashlib heapq hmac " +
    "html http importlib inspect io ipaddress json keyword linecache locale logging lzma math mimetypes mmap msvcrt " +
    "multiprocessing netrc nt ntpath nturl2path numbers opcode operator optparse org pathlib pdb pickle pkgutil platform " +
    "plistlib posixpath pprint pty pydoc pyexpat queue quopri random re readline reprlib resource runpy secrets select " +
    "selectors shlex shutil signal socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics " +
    "string stringprep struct subprocess sysconfig tarfile tempfile termios textwrap threading token tokenize tomllib " +
    "traceback tracemalloc tty types typing unicodedata unittest urllib uuid warnings weakref winreg xml zipfile zlib " +
    "zoneinfo annotationlib __future__ _asyncio _bisect _blake2 _bz2 _collections_abc _compat_pickle _compression " +
    "_contextvars _csv _ctypes _datetime _decimal _hashlib _heapq _json _lzma _opcode _pickle _posixsubprocess _queue " +
    "_random _scproxy _sha2 _sha512 _socket _sqlite3 _ssl _strptime _struct _typing _uuid _weakrefset _winapi",
);

const STANDARD_NAME = new RegExp(`^(?:${[...STANDARD_MODULES].join("|")})(?:\\.|$)`);

/** The modules in a folder that shadow standard ones. */
export function shadowsIn(walk: Walk, folder: string): string[] {
  if (isPlaceholder(folder)) {
    probe(walk, `shadows ${folder}`, () => atPath(folder, (real, at) => shadowsIn(real, at).length > 0));
    return [];
  }
  const names = namesIn(walk, folder, STANDARD_NAME).map((name) => name.split(".", 1)[0] ?? "");
  return names.filter(
    (name) =>
      STANDARD_MODULES.has(name) &&
      pythonTargets(walk, folder, [folder], { specifiers: [name], computed: false }).length > 0,
  );
}

/** Where a module of this name is, if the project around a folder is installed from its sources, as `uv run` does. */
export function installedRoots(walk: Walk, folder: string, name: string): string[] {
  const isOwn = !STANDARD_MODULES.has(name) && !isInstalled(walk, `${folder}/`);
  const manifest = isOwn ? nearest(walk, folder, ["pyproject.toml", "setup.py"]) : undefined;
  return manifest === undefined ? [] : [dirname(manifest), join(dirname(manifest), "src")];
}

/** Python looks for these on PYTHONPATH as it starts. */
export function runPythonStartup(call: Call, folders: readonly string[]): void {
  const specifiers = ["sitecustomize", "usercustomize"];
  for (const cwd of folders) followImports({ ...call, cwd }, "python", { specifiers, computed: false });
}

export function runShellStartup(call: Call, paths: readonly string[]): void {
  for (const path of paths) if (isFile(call.shell.walk, path)) runFile(call, path, "posix", [], "named");
}

function profilesOf(name: string, options: string[]): string[] {
  const has = (letter: string, long: string): boolean =>
    options.some((option) => option === long || (/^-[a-zA-Z]+$/.test(option) && option.includes(letter)));
  const [isLogin, isInteractive] = [has("l", "--login") && !options.includes("--noprofile"), has("i", "--interactive")];
  if (name === "zsh")
    return has("f", "--no-rcs")
      ? []
      : [".zshenv", ...(isLogin ? [".zprofile", ".zlogin"] : []), ...(isInteractive ? [".zshrc"] : [])];
  if (isLogin) return [...(name === "bash" ? [".bash_profile", ".bash_login"] : []), ".profile"];
  return name === "bash" && isInteractive && !options.some((option) => /^--(?:norc|rcfile|init-file)$/.test(option))
    ? [".bashrc"]
    : [];
}

/** The nearest file of one of these names, in the folder or above it. */
export function nearest(walk: Walk, folder: string, names: readonly string[]): string | undefined {
  for (const above of ancestors(folder))
    for (const name of names) if (isFile(walk, join(above, name))) return join(above, name);
  return undefined;
}

export function tableAt(walk: Walk, path: string | undefined): Table {
  return path !== undefined && kindOf(walk, path) === "file" ? walk.files.table(path) : new Table();
}

/** `cargo run` builds a crate first. Of the hook's own project, only the crate's usual places are taken. */
function loadCrate(call: Call, args: readonly string[]): void {
  const { walk } = call.shell;
  const given = args.find((text) => text.endsWith("Cargo.toml"))?.replace(/^--[\w-]+=/, "");
  const manifest = given === undefined ? nearest(walk, call.cwd, ["Cargo.toml"]) : pathOf(call, given);
  if (!isKnown(manifest)) return;
  const folder = dirname(manifest);
  if (typeof watchFolder(call, folder, true) !== "string") return;
  watchFolder(call, join(folder, "src"), true);
  if (isFile(walk, join(folder, "build.rs"))) runFile(call, join(folder, "build.rs"), "other", [], "hashed");
  leaveOpen(call.shell, "builds a project, and a whole project is not watched");
}

/** What a program reads before the script or command that it is given. */
export function loadUnasked(name: string, call: Call): void {
  const { walk } = call.shell;
  const args = call.argv.slice(1).map(({ text }) => text);
  const here = (file: string): string | undefined => pathOf(call, file);
  const envFiles = args.flatMap((text, at) => {
    const joined = /^--env-file(?:-if-exists)?=(.+)/.exec(text)?.[1];
    const isValue = (name === "dotenv" ? /^-[ef]$/ : /^--env-file(?:-if-exists)?$/).test(args[at - 1] ?? "");
    return joined ?? (isValue ? text : []);
  });
  if (["bun", "dotenv", "pipenv"].includes(name)) envFiles.push(".env", ".env.local");
  for (const path of envFiles.map(here).filter(isKnown)) loadEnvFile(call, path);
  if (["sh", "bash", "dash", "zsh", "ksh"].includes(name)) {
    const end = args.findIndex((text, at) => !/^[-+]/.test(text) && !/^[-+][a-z]*o$/i.test(args[at - 1] ?? ""));
    const profiles = profilesOf(name, end === -1 ? args : args.slice(0, end));
    runShellStartup(
      call,
      profiles.map((profile) => join(walk.files.machine.home, profile)),
    );
  }
  const isRead = walk.run.tasksReadFor?.includes(name) && call.cwd === (walk.run.cwd ?? walk.project);
  const tasks = TASK_FILES.has(name) && !isRead ? nearest(walk, call.cwd, TASK_FILES.get(name) ?? []) : undefined;
  if (tasks !== undefined)
    runFile({ ...call, cwd: dirname(tasks) }, tasks, languageByExtension(tasks) ?? "other", [], "named");
  if (name === "cargo" && args.some((text) => text === "run" || text === "r")) loadCrate(call, args);
  if (name === "bun") stepInProject(call, "bunfig", loadBunfig);
}

function loadBunfig(call: Call): void {
  const specifiers = stringsOf(lookUp(tableAt(call.shell.walk, join(call.cwd, "bunfig.toml")), ["preload"])?.value);
  if (specifiers.length > 0) followImports(call, "javascript", { specifiers, computed: false });
}

/** `deno task NAME` runs a line of its settings file, which is watched whole. */
export function runDenoTask(call: Call, names: readonly Text[]): boolean {
  const { walk } = call.shell;
  const path = nearest(walk, call.cwd, ["deno.json", "deno.jsonc"]);
  if (path === undefined) return false;
  runFile(call, path, "other", [], "hashed");
  const tasks = tableAt(walk, path).table("tasks") ?? new Table();
  const wanted = new Set(names.flatMap(({ text }) => (/[\0*]/.test(text) ? [...tasks.keys()] : text)));
  const cwd = dirname(path);
  for (const name of wanted) {
    const task = tasks.get(name);
    for (const other of task instanceof Table ? stringsOf(task.get("dependencies")) : []) wanted.add(other);
    const text = task instanceof Table ? task.string("command") : tasks.string(name);
    if (text !== undefined && isFirstVisit(walk, path, name)) runCode({ ...call, cwd }, { text }, "posix", []);
  }
  return true;
}

/** A command that the project's own pyproject.toml defines, as `name = "package.module:function"`. */
export function runPythonCommand(call: Call, name: string): void {
  const { walk } = call.shell;
  const path = nearest(walk, call.cwd, ["pyproject.toml"]);
  if (path === undefined) return;
  const project = tableAt(walk, path);
  const targets = [["project"], ["tool", "poetry"]].flatMap((keys) =>
    stringsOf(lookUp(project, [...keys, "scripts", name])?.value),
  );
  const specifiers = targets.map((target) => target.split(":", 1)[0]?.trim() ?? "");
  if (specifiers.length > 0) followImports({ ...call, cwd: dirname(path) }, "python", { specifiers, computed: false });
}
