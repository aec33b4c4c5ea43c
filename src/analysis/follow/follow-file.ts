// Reaching a file or a piece of code, and going on to whatever it loads.

import { extension } from "../../machine/paths.ts";
import { lineEnd } from "../../parsers/position.ts";
import { parseShell } from "../../parsers/shell/parser.ts";
import { SOME_TEXT, type Text, UNKNOWN } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { hole } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchNamed } from "../fallbacks/mentioned-files.ts";
import { followScript } from "../fallbacks/over-budget.ts";
import { endAt, isFile, load, withCaseTwins } from "../files/file-queries.ts";
import { isKnown, matching, pathOf } from "../files/resolve-path.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { isNamedLikeCode, languageByExtension } from "../languages.ts";
import { followInline, followModule } from "../modules/follow-modules.ts";
import { followOther, followOtherText } from "../modules/other-languages.ts";
import { neighbourhoodOf } from "../neighbourhood.ts";
import { TEMPORARY } from "../programs/predict-output.ts";
import { INTERPRETERS, programName } from "../programs.ts";
import { evaluateParsed, finish } from "../shell/evaluate.ts";
import { takeBack } from "../shell/functions.ts";
import { unlessRepeated } from "../shell/repeated-calls.ts";
import { runScript, sourceScript } from "../shell/shell-scripts.ts";
import { type Call, childOf, freshShell, isFirstVisit, nested, observe, spend } from "../state.ts";
import type { Language, Script, ScriptNode } from "../trace.ts";
import { watchSettings } from "./follow-variable.ts";
import { decodesAndRuns } from "./obfuscation.ts";

/**
 * A file that is `named` may be run by something that we do not follow, so its arguments are dealt with already. One that
 * is `hashed` is not read.
 */
export type Use = "run" | "sourced" | "named" | "hashed";

/** `language` is what the interpreter reads the file as; absent when the file is run by itself. */
export function runFile(
  call: Call,
  named: string,
  language: Language | undefined,
  args: Text[],
  use: Use = "run",
): void {
  const { shell } = call;
  const { walk } = shell;
  // These are another thing in every process, ours included.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(named)) return;
  const written = walk.written.get(named) ?? (named.startsWith(TEMPORARY) ? [SOME_TEXT] : []);
  if (written.length > 0 && isFirstVisit(walk, "written", named, `${written.length}`))
    for (const code of written)
      nested(walk, () => runCode(call, code, language ?? languageByExtension(named) ?? "posix", args));
  let read: Set<string> | undefined;
  for (const path of matching(walk, named).flatMap((one) => withCaseTwins(walk, one))) {
    const script = load(walk, path);
    if (
      !script &&
      !shell.visit.script &&
      !call.mayBePackage &&
      path === named &&
      written.length === 0 &&
      !isPlaceholder(path)
    )
      observe(shell, "missing", path);
    if (script && script.role !== "sourced") script.role = roleOf(call, language, use) ?? script.role;
    if (script && language && use === "run" && isDisguised(path)) observe(shell, "not-a-script", path);
    if (script && (use === "hashed" || walk.only?.has(script) === false))
      shell.visit.next.push(endAt(walk, script, path));
    else if (script)
      for (const readAs of languagesOf(call, script, path, language))
        read = enter(call, script, path, readAs, args, use);
  }
  if (use !== "run") return;
  for (const word of read ?? []) shell.record.read.add(word);
  nested(walk, () => {
    watchArguments(
      call,
      args.filter(({ text }) => !read?.has(text)),
    );
    return [];
  });
}

/** A file that is only named has a role if its language is known: a shell's start-up file is sourced. */
function roleOf({ argv }: Call, language: Language | undefined, use: Use): Script["role"] {
  if (use === "sourced" || /^(?:eval|source|\.)$/.test(argv[0]?.text ?? "")) return "sourced";
  if (use === "run" || (language && language !== "posix")) return "program";
  return language && "sourced";
}

/** For a shell script, gives the words that it only read. */
function enter(
  call: Call,
  script: Script,
  path: string,
  readAs: Language,
  args: Text[],
  use: Use,
): Set<string> | undefined {
  const { shell, cwd } = call;
  const { walk } = shell;
  if (readAs === "javascript" || readAs === "python") followModule(call, readAs, script, path);
  else if (
    (readAs === "other" || isAbsent(script)) &&
    !isInstalled(walk, path) &&
    isFirstVisit(walk, script.real, cwd)
  ) {
    const visit: ScriptNode = { script, path, next: [] };
    shell.visit.next.push(visit);
    const inner = { shell: freshShell(walk, visit, cwd, "posix", path), cwd, argv: [], input: [] };
    followScript(walk, visit, cwd, () => {
      watchAbsent(inner, script);
      nested(walk, () => followOther(inner, script, path));
      finish(inner.shell);
    });
  } else if (readAs === "other") shell.visit.next.push(endAt(walk, script, path));
  else {
    const called = { script, path, dialect: readAs, args };
    return unlessRepeated(shell, called, [script.real, readAs, cwd].join("\0"), (from, one) =>
      use === "sourced" ? void sourceScript({ ...call, shell: from }, one) : runScript({ ...call, shell: from }, one),
    );
  }
  return undefined;
}

function isAbsent({ content }: Script): boolean {
  return "isAbsent" in content && content.isAbsent === true;
}

/** Source code that cannot be read may load any other in the repository. A compiled program is taken to load its neighbours. */
export function watchAbsent(call: Call, script: Script): void {
  const { walk, visit } = call.shell;
  const { root } = walk.files.machine;
  if (!isAbsent(script) || root === undefined) return;
  hole(call, "absent");
  if ((languageByExtension(script.real) ?? "other") !== "other")
    visit.next.push(endAt(walk, neighbourhoodOf(walk, root), root));
}

function languagesOf(call: Call, script: Script, path: string, given: Language | undefined): Language[] {
  if (given) return [given];
  const { walk } = call.shell;
  const text = walk.files.start(script);
  const own = languageOf(text, path);
  const line = text.startsWith("#!") ? text.slice(2, Math.min(lineEnd(text, 0), 256)) : "";
  // The interpreter, or what its options load, may be local too.
  if (line.includes(".") && isFirstVisit(walk, "#!", path, call.cwd)) watchNamed(call, [{ text: line }]);
  if (line === "" && own === "posix" && !languageByExtension(path) && isNamedLikeCode(path)) return ["other"];
  // Outside Windows, a batch file without a shebang goes to the shell, and some are written for both.
  return own === "windows" && line === "" && /\.(?:cmd|bat)$/i.test(path) ? [own, "posix"] : [own];
}

function isDisguised(path: string): boolean {
  return extension(path) !== "" && !languageByExtension(path) && !/\/(?:\.[^/.]+|[^/]*file)$|\.mk$/.test(path);
}

export function languageOf(text: string, path: string): Language {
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

/** Text that is unknown is run: a file's contents, a download, something decoded, or what a program prints. */
export function runOrigin(call: Call, code: Text, language: Language): void {
  const { shell } = call;
  const { origin, from = [] } = code;
  if (typeof origin === "string") observe(shell, origin, shell.path);
  if (typeof origin === "object") {
    if (isKnown(origin.file)) runFile({ ...call, input: [] }, origin.file, language, []);
  } else if (code.text.replaceAll(UNKNOWN, "").trim() === "" && code.text.includes(UNKNOWN)) {
    // Whatever file the text was filtered from is code, however it is named.
    for (const path of from
      .map((word) => pathOf(call, word))
      .filter(isKnown)
      .flatMap((one) => matching(shell.walk, one)))
      if (isFile(shell.walk, path)) runFile(call, path, language, [], "named");
    hole(call, "text", code, [language]);
  }
}

/** `isEval` says that it runs in the shell's own process. */
export function runCode(call: Call, code: Text, language: Language, args: Text[], isEval = false): Text[] {
  const { shell } = call;
  const { walk } = shell;
  watchSettings(shell, code);
  runOrigin(call, code, language);
  if (code.text === UNKNOWN || !spend(walk, code.text.length >> 3)) return [SOME_TEXT];
  if (code.from) watchNamed(call, [{ text: "", from: code.from }]);
  if (walk.files.parseInline(code.text, `decodes ${language}`, (text) => decodesAndRuns(text, language)))
    observe(shell, "decode", shell.path);
  if (language === "javascript" || language === "python") followInline(call, language, code.text);
  if (language === "other") followOtherText(call, code.text, programName(call.argv[0]?.text ?? ""));
  if (language !== "posix" && language !== "windows") return [SOME_TEXT];
  const stdin = call.input.includes(code) ? undefined : call.input;
  const inner = childOf(shell, { dialect: language, args, cwds: [call.cwd], stdin });
  const output = evaluateParsed(
    walk.files.parseInline(code.text, `inline ${language}`, (text) => parseShell(text, language)),
    inner,
  );
  if (isEval) takeBack(shell, inner);
  return output;
}
