// Follows configuration that is code, such as eslint.config.js or conftest.py, and the code that any config file names.
//
// Such a file often imports the application that it configures. Following that would make every edit to the project an
// alarm, so the analysis stops at the project's own source, and the hook is "partly followed".
//
// Configuration that is data is not watched itself, unless it contains code or names a plugin by its address. The local
// files and workspace packages that it names as code are.

import { posix } from "node:path";
import { basename, dirname, extension, join, relativeIfInside } from "../../machine/paths.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { isEmpty, Table, toStringList } from "../../parsers/common/value.ts";
import { isSymbol, Lexer } from "../../parsers/javascript/lexer.ts";
import type { ScriptNode, TraceNode } from "../base/trace.ts";
import { addUnresolvedLoad, type CommandCall, createIsolatedCall } from "../context/shell-state.ts";
import { markIfNew, spendSteps, type TraceContext } from "../context/trace-context.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode, isFile, loadScript, readSettingsText } from "../files/file-queries.ts";
import { type ProgramFile, readValue, watchUnfollowed } from "../files/program-files.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { followFile } from "../follow/follow-file.ts";
import { resolveJavascriptImports, resolveJavascriptPath } from "../modules/javascript-imports.ts";
import { resolvePythonImports } from "../modules/python-imports.ts";
import { finishShell } from "../shell/evaluate.ts";
import { detectLanguageByExtension, isNamedLikeCode } from "../tables/languages.ts";
import { LOAD_KEYS } from "../tables/program-loads.ts";
import { followPackageScript } from "./package-scripts.ts";

/** How many imports away from a config file code is still watched. */
const MAX_DEPTH = 3;
const SETTINGS_FILE = /(?:\.(?:json[c5]|ya?ml|toml)|\/\.\w+rc)$/;
const PACKAGE_NAME = /^(?:plugin:)?@?\w[\w./-]*$/;
/** The keys under which Python's tools list the folders to import from. */
const PYTHON_PATH_KEYS = "paths backend-path mypy_path pythonpath";
const SOURCE_PATH = /(?:^|\/)(?:src|source|apps?|packages|server|client)\/|(?:^|\/)(?:app|main|server|cli)\.\w+$/;
const TOOLING_PATH =
  /config|conftest|lint|prettier|plugin|preset|setup|fixture|(?:^|\/)tests?\/|^(?:\.\.\/)*(?:scripts|tools)\//i;

/** Whether a path looks like the application's code and not like tooling. `root` is the config file's folder. */
function isProjectSource(context: TraceContext, root: string, path: string): boolean {
  const relative = posix.relative(`/${root}`, `/${path}`);
  if (TOOLING_PATH.test(relative)) return false;
  const isInPythonPackage =
    extension(path) === "py" && dirname(path) !== root && isFile(context, join(dirname(path), "__init__.py"));
  return isInPythonPackage || SOURCE_PATH.test(relative);
}

/** A string that may name something for the program to load. */
interface LoadedName {
  text: string;
  /** The key that it stands under. */
  key: string;
  /** The string is probably a plugin's option, as in `plugins: [["x", { output: "./a.xml" }]]`. */
  isOption?: boolean;
}

/** Lists the strings under keys such as `plugins` and `setupFiles`, in JavaScript or JSON. */
function listLoadedNames(text: string): LoadedName[] {
  const names: LoadedName[] = [];
  const lexer = new Lexer(text);
  // The depth of brackets within the value of such a key, or -1 outside one.
  let depth = -1;
  let key = "";
  for (let token = lexer.next(), before = token; token.kind !== "end"; before = token, token = lexer.next()) {
    if (depth < 0) [depth, key] = [isSymbol(token, ":") && LOAD_KEYS.test(before.text) ? 0 : -1, before.text];
    else if (token.kind === "string") names.push({ text: token.text, key, isOption: depth > 2 });
    else if (token.kind !== "symbol") continue;
    else if ("[{(".includes(token.text)) depth++;
    else if ("]})".includes(token.text) || (token.text === "," && depth === 0)) depth--;
  }
  return names;
}

/** Returns the packages that a short name stands for in ESLint: `x` in `extends` is `eslint-config-x`. */
function expandEslintName({ text, key }: LoadedName): string[] {
  const kind = key === "plugins" || text.startsWith("plugin:") ? "plugin" : "config";
  const [, scope, name] = /^(?:plugin:)?(?:(@[^/]+)\/?)?(.*)/.exec(text) ?? [];
  const suffix = kind === "plugin" ? name?.split("/", 1)[0] : name;
  const base = `${scope ? `${scope}/` : ""}eslint-${kind}`;
  return [...(suffix ? [`${base}-${suffix}`] : []), ...(scope ? [base] : [])];
}

/** Resolves a name to local files. It may be a path, or a package of the workspace. */
function resolveLoadedName(call: CommandCall, file: ProgramFile, name: LoadedName): string[] {
  const { context } = call.shell;
  const folder = dirname(file.path);
  const texts = name.text
    .replace(/^<rootDir>/, ".")
    .replace(/^file:\/\//, "")
    .split(/,\s*/);
  const paths = texts
    .filter((text) => (/^[./]/.test(text) || isNamedLikeCode(text)) && /\w/.test(text) && spendSteps(context, 1))
    .map((text) => resolvePath({ ...call, cwd: folder }, text))
    .filter(isResolved)
    .flatMap((path) => resolveJavascriptPath(context, path, false));
  const mayBePackage = paths.length === 0 && !name.isOption && PACKAGE_NAME.test(name.text) && spendSteps(context, 1);
  if (!mayBePackage) return paths.filter((path) => !isInstalled(context, path));
  const isEslintrc = /^\.eslintrc/.test(basename(file.path)) || file.keys?.[0] === "eslintConfig";
  const specifiers = [name.text, ...(isEslintrc ? expandEslintName(name) : [])];
  return resolveJavascriptImports(context, folder, [], { specifiers, computed: false }, false).paths;
}

function listNamesInData(context: TraceContext, file: ProgramFile): LoadedName[] {
  const value = readValue(context, file);
  const isParsed = file.keys || (!isEmpty(value) && !context.files.readSettings(file.path).unreadable);
  if (!isParsed) {
    // In a file that is not understood, any word may name code.
    const words = readSettingsText(context, file.path).match(/(?<=["'])data:|[\w./@-]+/g) ?? [];
    return words.map((text) => ({ text, key: "extends", isOption: !/^(?:\.\.?\/|data:)/.test(text) }));
  }
  // A string in place of the settings names a shared config.
  if (!(value instanceof Table)) return toStringList(value).map((text) => ({ text, key: "extends" }));
  return listLoadedNames(toCanonicalText(value));
}

/** Follows the code that a config file of data names, and the files that it extends. */
export function followConfigData(call: CommandCall, file: ProgramFile): void {
  const { shell } = call;
  const { context } = shell;
  const files = [file];
  for (const current of files) {
    if (!markIfNew(context, "config data", current.path, `${current.keys}`)) continue;
    const names = listNamesInData(context, current);
    // Code that is in the file itself, or at an address, can only be watched through the file.
    const hasAddress = names.some(({ text, isOption }) => !isOption && /^\s*(?:data|https?):/i.test(text));
    if (hasAddress || (!current.keys && readSettingsText(context, current.path).includes("<%")))
      watchUnfollowed(shell, current);
    for (const name of names)
      for (const path of resolveLoadedName(call, current, name)) {
        const isData = extension(path) === "json" || (name.key === "extends" && SETTINGS_FILE.test(path));
        if (isNamedLikeCode(path)) followConfigCode(call, path);
        else if (isData) files.push({ path, folder: dirname(path) });
        // Node runs a file of any other name as JavaScript.
        else if (!name.isOption) followFile(call, path, "javascript", [], "mentioned");
      }
  }
}

/** Follows the local Python modules that a file names under `keys`, such as `plugins = tools.check`. */
export function followNamedModules(call: CommandCall, { path, folder }: ProgramFile, keys = ""): void {
  const { context } = call.shell;
  const text = readSettingsText(context, path);
  // One pattern reads both INI and TOML. A value goes on in the indented lines below its key.
  const listWords = (names: string): string[] =>
    [...text.matchAll(new RegExp(`^[ \\t]*(?:${names.replaceAll(" ", "|")})[ \\t]*=(.*(?:\\r?\\n[ \\t].*)*)`, "gm"))]
      .flatMap(([, value = ""]) => value.match(/[\w./-]+/g) ?? [])
      .filter(() => spendSteps(context, 1));
  const searchFolders = listWords(PYTHON_PATH_KEYS).map((word) => resolvePath({ ...call, cwd: folder }, word));
  const roots = [folder, ...searchFolders.filter(isResolved)];
  const specifiers = listWords(keys).filter((word) => /^[a-z_][\w.]*$/i.test(word));
  for (const module of resolvePythonImports(context, folder, roots, { specifiers, computed: false }))
    followConfigCode(call, module, folder);
}

/** Returns the nodes of a module when it is followed one step only, so that all that they lead to are leaves. */
function followOneStep(context: TraceContext, { script, path }: ScriptNode, cwd: string): ScriptNode[] {
  const start: TraceNode = { next: [] };
  const oneStepOnly = { followOnly: new Set([script]), shared: undefined, emptyProject: undefined, modules: new Map() };
  followFile(createIsolatedCall({ ...context, ...oneStepOnly }, start, cwd), path, undefined, [], "mentioned");
  return start.next.filter((node) => node.script === script);
}

/** Watches a config file that is code, with the tooling that it loads. */
export function followConfigCode(call: CommandCall, path: string, root = dirname(path), depth = 0): void {
  const { shell, cwd } = call;
  const { context } = shell;
  const language = detectLanguageByExtension(path);
  const script = loadScript(context, path);
  if (!script) return;
  if (context.followOnly || (language !== "javascript" && language !== "python")) {
    followFile(call, path, language, [], isNamedLikeCode(path) || script.role === "program" ? "mentioned" : "hashed");
    return;
  }
  const key = ["config", path, root, depth, cwd, context.project, context.run.pluginRoot, context.environment.key].join(
    "\0",
  );
  const cached = context.modules.get(key);
  const node: ScriptNode = cached ?? { script, path, next: [] };
  shell.node.next.push(node);
  if (cached) return;
  context.modules.set(key, node);
  withScriptBudget(context, node, cwd, () => {
    const inner = createIsolatedCall(context, node, cwd, path);
    const reached: ScriptNode[] = [];
    for (const { next, observations, unresolvedLoads, dynamicLoads, failure } of followOneStep(context, node, cwd)) {
      Object.assign(node, { observations, unresolvedLoads, dynamicLoads, failure });
      for (const child of next) reached.push(child);
    }
    const names = language === "javascript" ? context.files.parse(script, "loaded names", listLoadedNames) : [];
    for (const namedPath of names.flatMap((name) => resolveLoadedName(inner, { path, folder: cwd }, name))) {
      const named = loadScript(context, namedPath);
      if (named) reached.push(getLeafNode(context, named, namedPath));
    }
    for (const child of new Set(reached)) followLoadedCode(inner, child, root, depth + 1);
    finishShell(inner.shell);
  });
}

function followLoadedCode(call: CommandCall, child: ScriptNode, root: string, depth: number): void {
  const { context, node } = call.shell;
  const { script, path } = child;
  const isSource = script.files
    ? relativeIfInside(path, root) !== undefined || isProjectSource(context, root, `${path}/-`)
    : script.kind === "file" && isProjectSource(context, root, path);
  if (script === node.script) node.next.push(child);
  else if (isSource || depth > MAX_DEPTH)
    addUnresolvedLoad(call.shell, "loads the project's own code, which is not watched", { reachableScripts: [script] });
  else if (script.kind === "file") followConfigCode(call, path, root, depth);
  else if (script.kind === "npm script")
    followPackageScript({ ...call, cwd: dirname(path) }, script.partName ?? "", []);
  else node.next.push(child);
}
