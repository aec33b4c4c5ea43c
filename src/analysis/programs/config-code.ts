// Follows configuration that is code, such as eslint.config.js or conftest.py, and the code that any config file names.
//
// Such a file often imports the application that it configures. Following that would make every edit to the project an
// alarm, so the analysis stops at the project's own source, and the hook is "partly followed".

import { posix } from "node:path";
import { dirname, extension, join, relativeIfInside } from "../../machine/paths.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { isEmpty, Table, toStringList } from "../../parsers/common/value.ts";
import { isSymbol, Lexer } from "../../parsers/javascript/lexer.ts";
import type { ScriptNode, TraceNode } from "../base/trace.ts";
import { addUnresolvedLoad, type CommandCall, createIsolatedCall } from "../context/shell-state.ts";
import { markIfNew, spendSteps, type TraceContext } from "../context/trace-context.ts";
import { withScriptBudget } from "../fallbacks/over-budget.ts";
import { getLeafNode, isFile, loadScript, readSettingsText } from "../files/file-queries.ts";
import { type ProgramFile, readValue } from "../files/program-files.ts";
import { isResolved, resolvePath } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { followFile } from "../follow/follow-file.ts";
import { resolveJavascriptPath } from "../modules/javascript-imports.ts";
import { finishShell } from "../shell/evaluate.ts";
import { detectLanguageByExtension, isNamedLikeCode } from "../tables/languages.ts";
import { LOAD_KEYS } from "../tables/program-loads.ts";
import { followPackageScript } from "./package-scripts.ts";

/** How many imports away from a config file code is still watched. */
const MAX_DEPTH = 3;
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

/** Lists the strings under keys such as `plugins` and `setupFiles`, in JavaScript or JSON. */
function listLoadedNames(text: string): string[] {
  const names: string[] = [];
  const lexer = new Lexer(text);
  // The depth of brackets within the value of such a key, or -1 outside one.
  let depth = -1;
  for (let token = lexer.next(), before = token; token.kind !== "end"; before = token, token = lexer.next()) {
    if (depth < 0) depth = isSymbol(token, ":") && LOAD_KEYS.test(before.text) ? 0 : -1;
    else if (token.kind === "string") names.push(token.text);
    else if (token.kind !== "symbol") continue;
    else if ("[{(".includes(token.text)) depth++;
    else if ("]})".includes(token.text) || (token.text === "," && depth === 0)) depth--;
  }
  return names;
}

/** Resolves the names that are paths to local files. Any other name is an installed package. */
function resolveLoadedNames(call: CommandCall, folder: string, names: readonly string[]): string[] {
  const { context } = call.shell;
  return names
    .flatMap((name) => name.replace(/^<rootDir>/, ".").split(/,\s*/))
    .filter((name) => (name.startsWith(".") || isNamedLikeCode(name)) && /\w/.test(name) && spendSteps(context, 1))
    .map((name) => resolvePath({ ...call, cwd: folder }, name))
    .filter(isResolved)
    .flatMap((path) => resolveJavascriptPath(context, path, false))
    .filter((path) => !isInstalled(context, path));
}

function listNamesInData(context: TraceContext, file: ProgramFile): string[] {
  const value = readValue(context, file);
  const isParsed = file.keys || (!isEmpty(value) && !context.files.readSettings(file.path).unreadable);
  // In a file that is not understood, any word may name code.
  if (!isParsed) return readSettingsText(context, file.path).match(/[\w./@-]+/g) ?? [];
  // A string in place of the settings names a shared config.
  return value instanceof Table ? listLoadedNames(toCanonicalText(value)) : toStringList(value);
}

/** Follows the local code that a config file of data names, and the files that it extends. */
export function followConfigData(call: CommandCall, file: ProgramFile): void {
  const { context } = call.shell;
  const files = [file];
  for (const current of files) {
    if (!markIfNew(context, "config data", current.path, `${current.keys}`)) continue;
    const names = listNamesInData(context, current);
    for (const path of resolveLoadedNames(call, dirname(current.path), names))
      if (isNamedLikeCode(path)) followConfigCode(call, path);
      else files.push({ path, folder: dirname(path) });
  }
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
    for (const namedPath of resolveLoadedNames(inner, dirname(path), names)) {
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
