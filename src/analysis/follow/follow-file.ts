// Records that a file is reached, works out its language, and hands it to shell/ or modules/ to be followed.

import { extension } from "../../machine/paths.ts";
import { lineEnd } from "../../parsers/position.ts";
import { SOME_TEXT, TEMPORARY, type Text } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import type { FileUse } from "../context/recursion.ts";
import { type Call, freshShell, observe } from "../context/shell-state.ts";
import { isAbsent, watchAbsent } from "../fallbacks/dynamic-loads.ts";
import { watchArguments, watchNamed } from "../fallbacks/mentioned-files.ts";
import { followScript } from "../fallbacks/over-budget.ts";
import { endAt, load, withCaseTwins } from "../files/file-queries.ts";
import { matching } from "../files/match-globs.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { isNamedLikeCode, languageByExtension, languageOf } from "../languages.ts";
import { followModule } from "../modules/follow-modules.ts";
import { followOther } from "../modules/other-languages.ts";
import { finish } from "../shell/evaluate.ts";
import { unlessRepeated } from "../shell/repeated-calls.ts";
import { runScript, sourceScript } from "../shell/shell-scripts.ts";
import { isFirstVisit, nested } from "../state.ts";
import type { Language, Script, ScriptNode } from "../trace.ts";

/** `language` is what the interpreter reads the file as; absent when the file is run by itself. */
export function runFile(
  call: Call,
  named: string,
  language: Language | undefined,
  args: Text[],
  use: FileUse = "run",
): void {
  const { shell } = call;
  const { walk } = shell;
  // These are another thing in every process, ours included.
  if (/^\/(?:dev\/(?:null|tty|std\w+|fd\/\d+)$|proc\/self\/)/.test(named)) return;
  const written = walk.written.get(named) ?? (named.startsWith(TEMPORARY) ? [SOME_TEXT] : []);
  if (written.length > 0 && isFirstVisit(walk, "written", named, `${written.length}`))
    for (const code of written)
      nested(walk, () => walk.recurse.followCode(call, code, language ?? languageByExtension(named) ?? "posix", args));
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
function roleOf({ argv }: Call, language: Language | undefined, use: FileUse): Script["role"] {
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
  use: FileUse,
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
