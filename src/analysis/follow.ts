// Reaching a file or a piece of code, and going on to whatever it loads.
import { type Imports, javascriptImports } from "../formats/javascript/imports.ts";
import { lineEnd } from "../formats/position.ts";
import { pythonImports } from "../formats/python.ts";
import { parseShell } from "../formats/shell/parser.ts";
import { TOO_MANY_FILES } from "../machine/machine.ts";
import { dirname, extension, join, normalize, splitRoot } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import { evaluateParsed } from "./evaluate.ts";
import { javascriptTargets, pythonTargets } from "./imports.ts";
import { runFirstScript } from "./invoke.ts";
import { decodesAndRuns } from "./observations.ts";
import { isConcrete } from "./paths.ts";
import { INTERPRETERS, languageByExtension, programName } from "./programs.ts";
import type { ScriptFiles } from "./script-files.ts";
import { type Call, childOf, nested, observe, SOME_TEXT, spend, type Text, UNKNOWN, type Walk } from "./state.ts";
import type { Language, Script } from "./trace.ts";

type Importing = "javascript" | "python";

export function reach({ trace }: Walk, script: Script, path: string, parent: Script | undefined): void {
  const { paths } = memo(trace.scripts, script, () => ({ paths: [path], parent }));
  if (!paths.includes(path)) paths.push(path);
}

function load(walk: Walk, path: string, parent: Script | undefined): Script | null {
  if (walk.files.isFull) walk.trace.limit ??= TOO_MANY_FILES;
  const script = spend(walk, 1) && !walk.files.isFull ? walk.files.load(path) : null;
  if (script) reach(walk, script, path, parent);
  return script;
}

export function isFirstVisit(walk: Walk, ...key: string[]): boolean {
  const { size } = walk.seen;
  return walk.seen.add(key.join("\0")).size > size;
}

/** `language` is what the interpreter reads the file as; absent when the file is run by itself. */
export function runFile(call: Call, path: string, language: Language | undefined, args: Text[], sourced = false): void {
  const { shell } = call;
  const { walk } = shell;
  // These are another thing in every process, ours included.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(path)) return;
  const script = load(walk, path, shell.script);
  if (!script && !shell.script) observe(shell, "missing", path);
  if (script && language && !sourced && isDisguised(path)) observe(shell, "not-a-script", path);
  const readAs = script && (language ?? languageOf(walk.files.text(script), path));
  if (script && (readAs === "javascript" || readAs === "python"))
    followModules(walk, readAs, [[script, path]], dirname(script.real));
  else if (script && (readAs === "posix" || readAs === "windows")) {
    if (!isFirstVisit(walk, script.real, readAs, call.cwd, ...args.map(({ text }) => text))) return;
    const parse = () => parseShell(walk.files.text(script), readAs);
    const inner = sourced
      ? { ...shell, script, path, caller: shell.caller ?? shell.path }
      : childOf(shell, { dialect: readAs, script, path, caller: undefined, cwds: [call.cwd] });
    if (!sourced || args.length > 0) inner.args = args;
    evaluateParsed(memo(walk.files.parsedShell, readAs + script.real, parse), inner);
    if (sourced) shell.cwds = inner.cwds;
  }
  if (sourced || path.includes("/node_modules/.bin/")) return;
  nested(walk, () => {
    runFirstScript(call, args);
    return [];
  });
}

function isDisguised(path: string): boolean {
  return extension(path) !== "" && !languageByExtension(path) && !/\/(?:\.[^/.]+|[^/]*file)$|\.mk$/.test(path);
}

function languageOf(text: string, path: string): Language {
  const shebang = text.startsWith("#!")
    ? text
        .slice(2, Math.min(lineEnd(text, 0), 256))
        .trim()
        .split(/\s+/)
    : [];
  const named = shebang.map((word) => (word === "uv" ? "python" : INTERPRETERS.get(programName(word))?.language));
  // Without a shebang, the system hands an executable text file to the shell.
  return named.find(Boolean) ?? languageByExtension(path) ?? (shebang.length > 0 ? "other" : "posix");
}

/** Text of a known origin is run: a file's contents, a download, or something decoded. */
export function runOrigin(call: Call, { origin }: Text, language: Language): void {
  if (typeof origin === "string") observe(call.shell, origin, call.shell.path);
  else if (origin && isConcrete(origin.file)) runFile(call, origin.file, language, []);
}

export function runCode(call: Call, code: Text, language: Language, args: Text[]): Text[] {
  const { shell } = call;
  runOrigin(call, code, language);
  if (code.text === UNKNOWN || !spend(shell.walk, code.text.length >> 3)) return [SOME_TEXT];
  if (decodesAndRuns(code.text, language)) observe(shell, "decode", shell.path);
  if (language === "javascript" || language === "python") followImports(call, language, importsOf(code.text, language));
  if (language !== "posix" && language !== "windows") return [SOME_TEXT];
  return evaluateParsed(parseShell(code.text, language), childOf(shell, { dialect: language, args, cwds: [call.cwd] }));
}

function importsOf(text: string, language: Importing): Imports {
  return language === "python" ? pythonImports(text) : javascriptImports(text);
}

/** The imports of inline code, which resolve from the current folder. */
export function followImports({ shell, cwd }: Call, language: Importing, imports: Imports): void {
  const { walk } = shell;
  if (imports.computed) observe(shell, "computed", shell.path);
  if (!isConcrete(cwd)) walk.trace.needsProject = true;
  const paths = targetsOf(walk.files, language, imports, cwd, cwd, false);
  const loaded = paths.flatMap((path): [Script, string][] => {
    const script = load(walk, path, shell.script);
    return script ? [[script, path]] : [];
  });
  followModules(walk, language, loaded, cwd);
}

function targetsOf(
  files: ScriptFiles,
  language: Importing,
  imports: Imports,
  folder: string,
  main: string,
  typed: boolean,
): string[] {
  if (language === "javascript") return javascriptTargets(files, folder, imports, typed);
  return pythonTargets(files, folder, [...new Set([folder, main])], imports);
}

/** Breadth first, so that a chain of any length needs no stack. */
function followModules(walk: Walk, language: Importing, queue: [Script, string][], main: string): void {
  const context = language === "python" ? main : "";
  for (const [script, path] of queue) {
    if (!isFirstVisit(walk, script.real, language, context)) continue;
    const resolved = memo(walk.files.resolvedImports, `${language}\0${context}\0${path}`, () =>
      resolveImports(walk.files, language, script, path, main),
    );
    for (const target of resolved) {
      const imported = load(walk, target, script);
      if (imported) queue.push([imported, target]);
    }
  }
}

function resolveImports(files: ScriptFiles, language: Importing, script: Script, path: string, main: string): string[] {
  if (extension(path) === "json") return [];
  const imports = memo(files.parsedImports, language + script.real, () => importsOf(files.text(script), language));
  if (imports.computed || imports.specifiers.some((name) => name.startsWith("#"))) {
    script.notes.add("a computed import is not followed");
  }
  if (imports.specifiers.some((name) => ["child_process", "node:child_process", "subprocess"].includes(name))) {
    script.notes.add("programs that it starts are not followed");
  }
  const folder = dirname(script.real);
  const typed = ["ts", "tsx", "mts", "cts"].includes(extension(path));
  const targets = targetsOf(files, language, imports, folder, main, typed);
  if (dirname(path) === folder) return targets;
  // Imports resolve from the real file. They are named from the link where that is the same file, because the real
  // folder of a dotfile manager may change with every rebuild.
  return targets.map((target) => {
    const named = normalize(join(dirname(path), relative(folder, target)));
    return files.machine.files.real(named) === files.machine.files.real(target) ? named : target;
  });
}

function relative(folder: string, path: string): string {
  const [, from] = splitRoot(folder);
  const [, to] = splitRoot(path);
  const shared = from.findIndex((name, index) => name !== to[index]);
  const common = shared === -1 ? from.length : shared;
  return [...from.slice(common).map(() => ".."), ...to.slice(common)].join("/");
}
