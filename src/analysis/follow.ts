// Reaching a file or a piece of code, and going on to whatever it loads.
import { lineEnd } from "../formats/position.ts";
import { parseShell } from "../formats/shell/parser.ts";
import { dirname, extension } from "../machine/paths.ts";
import { evaluateParsed } from "./evaluate.ts";
import { runFirstScript } from "./invoke.ts";
import { languageByExtension } from "./languages.ts";
import { endAt, load } from "./loading.ts";
import { followImports, followModules, importsOf } from "./modules.ts";
import { decodesAndRuns } from "./observations.ts";
import { isConcrete } from "./paths.ts";
import { INTERPRETERS, programName } from "./programs.ts";
import { runScript, sourceScript } from "./shell-scripts.ts";
import { type Call, childOf, isFirstVisit, nested, observe, SOME_TEXT, spend, type Text, UNKNOWN } from "./state.ts";
import type { Language } from "./trace.ts";

/** `language` is what the interpreter reads the file as; absent when the file is run by itself. */
export function runFile(call: Call, path: string, language: Language | undefined, args: Text[], sourced = false): void {
  const { shell } = call;
  const { walk } = shell;
  // These are another thing in every process, ours included.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(path)) return;
  const script = load(walk, path);
  if (!script && !shell.visit.script && !call.mayBePackage) observe(shell, "missing", path);
  if (script && language && !sourced && isDisguised(path)) observe(shell, "not-a-script", path);
  const readAs = script && (language ?? languageOf(walk.files.text(script), path));
  if (script && (readAs === "javascript" || readAs === "python"))
    followModules(shell, readAs, [[script, path]], dirname(script.real));
  else if (script && (readAs === "posix" || readAs === "windows")) {
    if (!isFirstVisit(walk, script.real, readAs, call.cwd, ...args.map(({ text }) => text))) {
      shell.visit.next.push(endAt(walk, script, path));
      return;
    }
    (sourced ? sourceScript : runScript)(call, { script, path, dialect: readAs, args });
  } else if (script) shell.visit.next.push(endAt(walk, script, path));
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
