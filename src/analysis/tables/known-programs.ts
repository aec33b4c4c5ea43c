// The tables/ folder holds facts about programs and languages: read-only-programs.ts, program-loads.ts,
// npm-commands.ts, languages.ts and this file, which lists the programs that run other code and describes how
// each reads its arguments.
//
// To add a program, add its name to a row of KNOWN_PROGRAMS, or add a row. For one that runs its argument, such as
// `nice` or `timeout`, use `wrapper`. Programs that only read their arguments are in read-only-programs.ts.

import { basename } from "../../machine/paths.ts";
import type { Language } from "../base/trace.ts";
import { mapByName, wordSet } from "./word-lists.ts";

/** A program that runs the command in its arguments, such as `nice` or `uv run`. */
export interface Wrapper {
  kind: "wrapper";
  /** The options that are followed by a value. */
  valueOptions: ReadonlySet<string>;
  /** If there are any verbs, a command is run only after one of them, like `run` in `uv run`. */
  verbs: ReadonlySet<string>;
  /** How many plain arguments come before the command, like the duration in `timeout 5 cmd`. */
  operandsBeforeCommand: number;
  /** The command may be the name of an npm package, as with `npx`. */
  runsPackages: boolean;
}

/** A program that runs a script or inline code, such as `bash` or `node`. */
export interface Interpreter {
  kind: "interpreter";
  language: Language;
  /** The options that are followed by code, like `-c`. */
  codeOptions: ReadonlySet<string>;
  /** The options that are followed by a file to load first, like `--require`. */
  preloadOptions: ReadonlySet<string>;
  /** The options that are followed by any other value. */
  valueOptions: ReadonlySet<string>;
  /** The words that may come before the script, like `run` in `deno run`. */
  verbs: ReadonlySet<string>;
}

/** `followKnownProgram` in programs/follow-command.ts handles each kind. The compiler reports one that it lacks. */
export type KnownProgram =
  | Wrapper
  | Interpreter
  | { kind: "package manager"; interpreter?: Interpreter }
  | { kind: "build tool"; defaultFiles: string[] }
  | { kind: "alias"; expandsTo: string[] }
  | { kind: "script runner" | "workspace runner" | "source" | "eval" | "trap" | "find" | "run-parts" };

function wrapper({ valueOptions = "", verbs = "", operandsBeforeCommand = 0, runsPackages = false } = {}): Wrapper {
  return {
    kind: "wrapper",
    valueOptions: wordSet(valueOptions),
    verbs: wordSet(verbs),
    operandsBeforeCommand,
    runsPackages,
  };
}

function interpreter(
  language: Language,
  { codeOptions = "", preloadOptions = "", valueOptions = "", verbs = "" },
): Interpreter {
  return {
    kind: "interpreter",
    language,
    codeOptions: wordSet(codeOptions),
    preloadOptions: wordSet(preloadOptions),
    valueOptions: wordSet(valueOptions),
    verbs: wordSet(verbs),
  };
}

const JAVASCRIPT_INTERPRETER = interpreter("javascript", {
  codeOptions: "-e --eval -p --print eval",
  preloadOptions: "-r --require --import --preload --loader --experimental-loader",
  valueOptions:
    "--env-file -C --conditions --title --input-type --tsconfig -P --project -c --config --import-map --lock",
  verbs: "run watch",
});

/** Each key lists program names as `normalizeProgramName` returns them. A name may be in only one row. */
export const KNOWN_PROGRAMS = mapByName<KnownProgram>({
  // Wrappers run the command in their arguments.
  "nohup time setsid command builtin caffeinate stdbuf cross-env call start start-process busybox wsl": wrapper(),
  exec: wrapper({ valueOptions: "-a" }),
  "env sudo doas": wrapper({ valueOptions: "-u --unset -g" }),
  "nice ionice xargs": wrapper({ valueOptions: "-n -c -I -P -L -d" }),
  "timeout gtimeout flock": wrapper({ valueOptions: "-s -k -w", operandsBeforeCommand: 1 }),
  "npx bunx pnpx": wrapper({ valueOptions: "-p --package", runsPackages: true }),
  dotenv: wrapper({ valueOptions: "-e -f" }),
  "uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba": wrapper({
    valueOptions:
      "--with --with-requirements --with-editable -p --python --project --env-file --extra --group --package --index -n --name",
    verbs: "run",
  }),
  "bundle asdf rbenv pyenv fnm": wrapper({ valueOptions: "--using", verbs: "exec" }),
  direnv: wrapper({ verbs: "exec", operandsBeforeCommand: 1 }),
  uvx: { kind: "alias", expandsTo: ["uv", "run", "--no-project"] },
  vpx: { kind: "alias", expandsTo: ["npx"] },

  // Interpreters run a script or inline code.
  "sh bash zsh dash ksh ash fish": interpreter("posix", {
    codeOptions: "-c",
    preloadOptions: "--rcfile --init-file",
    valueOptions: "-o -O +o +O",
  }),
  "tsx vite-node deno": JAVASCRIPT_INTERPRETER,
  "node nodejs ts-node jiti zx": { ...JAVASCRIPT_INTERPRETER, verbs: new Set() },
  "python pythonw py pypy": interpreter("python", { codeOptions: "-c", valueOptions: "-W -X" }),
  "pwsh powershell": interpreter("windows", {
    codeOptions: "-c -command",
    valueOptions: "-executionpolicy -ep -ex -windowstyle -w -inputformat -outputformat -version -configurationname",
  }),
  cmd: interpreter("windows", { codeOptions: "/c /k" }),
  "ruby perl lua osascript rscript": interpreter("other", { codeOptions: "-e -E", valueOptions: "-I" }),
  php: interpreter("other", { codeOptions: "-r", valueOptions: "-d -c" }),
  "java swift wscript cscript nu bb tclsh julia elixir": interpreter("other", { valueOptions: "-cp -classpath" }),
  "go dart dotnet": interpreter("other", { verbs: "run" }),

  // These programs run the scripts of a package.json. A workspace runner does so in every package of a workspace.
  "npm pnpm yarn": { kind: "package manager" },
  bun: { kind: "package manager", interpreter: JAVASCRIPT_INTERPRETER },
  vp: { kind: "alias", expandsTo: ["pnpm"] },
  vpr: { kind: "alias", expandsTo: ["vp", "run"] },
  "npm-run-all run-s run-p concurrently": { kind: "script runner" },
  "turbo lerna nx": { kind: "workspace runner" },

  // Build tools execute the first of their default files that exists in the working folder.
  "make gmake": { kind: "build tool", defaultFiles: ["GNUmakefile", "makefile", "Makefile"] },
  just: { kind: "build tool", defaultFiles: ["justfile", "Justfile", ".justfile"] },
  gulp: { kind: "build tool", defaultFiles: ["gulpfile.js", "gulpfile.mjs", "gulpfile.cjs", "gulpfile.ts"] },
  grunt: { kind: "build tool", defaultFiles: ["Gruntfile.js", "gruntfile.js"] },
  jake: { kind: "build tool", defaultFiles: ["Jakefile", "Jakefile.js", "jakefile.js"] },

  // Each of the rest has a syntax of its own.
  "source .": { kind: "source" },
  "source_env source_env_if_exists": { kind: "alias", expandsTo: ["source"] },
  "eval iex invoke-expression": { kind: "eval" },
  trap: { kind: "trap" },
  find: { kind: "find" },
  "run-parts": { kind: "run-parts" },
});

function selectPrograms<T>(select: (program: KnownProgram) => T | undefined): ReadonlyMap<string, T> {
  const selected = new Map<string, T>();
  for (const [name, program] of KNOWN_PROGRAMS) {
    const row = select(program);
    if (row) selected.set(name, row);
  }
  return selected;
}

export const WRAPPERS = selectPrograms((program) => (program.kind === "wrapper" ? program : undefined));

/** The interpreters include `bun`, which is also a package manager. */
export const INTERPRETERS = selectPrograms((program) => {
  if (program.kind === "package manager") return program.interpreter;
  return program.kind === "interpreter" ? program : undefined;
});

export function isPackageManager(name: string): boolean {
  return KNOWN_PROGRAMS.get(name)?.kind === "package manager";
}

/**
 * Whether this name, seen among other words, may be the start of a command, like `npm` in `op run -- npm test`.
 * `source` and `.` do not count, because they are far more often ordinary arguments.
 */
export function isRunner(name: string): boolean {
  const program = KNOWN_PROGRAMS.get(name);
  return program !== undefined && program.kind !== "source";
}

/** PowerShell accepts `-ec` and any prefix of `-EncodedCommand`. `option` must be in lower case. */
export function isEncodedCommandOption(option: string): boolean {
  return option === "-ec" || (option.length > 1 && "-encodedcommand".startsWith(option));
}

/** Reduces a command word to a name in the tables: `/usr/bin/python3.12` is `python`, and `NPM.CMD` is `npm`. */
export function normalizeProgramName(word: string): string {
  if (/^[a-z[_\0-]{0,64}$/.test(word)) return word;
  const name = basename(word.replaceAll("\\", "/")).toLowerCase().slice(0, 64);
  return name
    .replace(/\.(?:exe|cmd)$/, "")
    .replace(/^(python|pypy|ruby|perl|php|lua)[\d.]+$/, "$1")
    .replace(/(?<=.)@.*/, "");
}
