// What is known about programs: which run a file, and which run another command.

import { basename } from "../machine/paths.ts";
import { byName, words } from "./tables/word-lists.ts";
import type { Language } from "./trace.ts";

export interface Interpreter {
  language: Language;
  /** Options followed by code, by a file to load first, and by some other value. */
  inline: ReadonlySet<string>;
  preload: ReadonlySet<string>;
  valued: ReadonlySet<string>;
  /** Words that come before the script, as in `deno run`. */
  verbs: ReadonlySet<string>;
}

function interpreter(language: Language, inline: string, preload = "", valued = "", verbs = ""): Interpreter {
  return { language, inline: words(inline), preload: words(preload), valued: words(valued), verbs: words(verbs) };
}

export const INTERPRETERS = byName({
  "sh bash zsh dash ksh ash fish": interpreter("posix", "-c", "--rcfile --init-file", "-o -O +o +O"),
  "node nodejs tsx ts-node vite-node jiti zx bun deno": interpreter(
    "javascript",
    "-e --eval -p --print eval",
    "-r --require --import --preload --loader --experimental-loader",
    "--env-file -C --conditions --title --input-type --tsconfig -P --project -c --config --import-map --lock",
    "run watch",
  ),
  "python pythonw py pypy": interpreter("python", "-c", "", "-W -X"),
  "pwsh powershell": interpreter(
    "windows",
    "-c -command",
    "",
    "-executionpolicy -ep -ex -windowstyle -w -inputformat -outputformat -version -configurationname",
  ),
  cmd: interpreter("windows", "/c /k"),
  "ruby perl lua osascript rscript": interpreter("other", "-e -E", "", "-I"),
  php: interpreter("other", "-r", "", "-d -c"),
  "java swift wscript cscript nu bb tclsh julia elixir": interpreter("other", "", "", "-cp -classpath"),
  "go dart dotnet": interpreter("other", "", "", "", "run"),
});

export interface Wrapper {
  valued: ReadonlySet<string>;
  /** When there are verbs, it runs a command only after one of them. */
  verbs: ReadonlySet<string>;
  /** Plain arguments before the command, such as `timeout`'s duration. */
  skip: number;
}

function wrapper(valued = "", verbs = "", skip = 0): Wrapper {
  return { valued: words(valued), verbs: words(verbs), skip };
}

export const WRAPPERS = byName({
  "nohup time setsid command builtin caffeinate stdbuf cross-env call start start-process busybox wsl": wrapper(),
  exec: wrapper("-a"),
  "env sudo doas": wrapper("-u --unset -g"),
  "nice ionice xargs": wrapper("-n -c -I -P -L -d"),
  "timeout gtimeout flock": wrapper("-s -k -w", "", 1),
  "npx bunx pnpx": wrapper("-p --package"),
  dotenv: wrapper("-e -f"),
  "uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba": wrapper(
    "--with --with-requirements --with-editable -p --python --project --env-file --extra --group --package --index -n --name",
    "run",
  ),
  "bundle asdf rbenv pyenv fnm": wrapper("--using", "exec"),
  direnv: wrapper("", "exec", 1),
});

export const PACKAGE_MANAGERS = words("npm pnpm yarn bun");
export const PACKAGE_RUNNERS = words("npx bunx pnpx");
export const SCRIPT_RUNNERS = words("npm-run-all run-s run-p concurrently");

/** Tools that execute a file of the folder they run in. The first that exists is the one. */
export const RECIPE_FILES = byName({
  "make gmake": ["GNUmakefile", "makefile", "Makefile"],
  just: ["justfile", "Justfile", ".justfile"],
  gulp: ["gulpfile.js", "gulpfile.mjs", "gulpfile.cjs", "gulpfile.ts"],
  grunt: ["Gruntfile.js", "gruntfile.js"],
  jake: ["Jakefile", "Jakefile.js", "jakefile.js"],
});

/** These run a script in each package of a workspace. */
export const WORKSPACE_RUNNERS = words("turbo lerna nx");

const RUNNERS = [
  INTERPRETERS,
  WRAPPERS,
  PACKAGE_MANAGERS,
  SCRIPT_RUNNERS,
  WORKSPACE_RUNNERS,
  RECIPE_FILES,
  words("uvx run-parts find eval iex invoke-expression trap"),
];

const RUNNER_NAMES = new Set(RUNNERS.flatMap((names) => [...names.keys()]));

/** Whether a word that is this name may start another command. */
export function isRunner(name: string): boolean {
  return RUNNER_NAMES.has(name);
}

/** `/usr/bin/python3.12` is `python`, and `NPM.CMD` is `npm`. */
export function programName(word: string): string {
  if (/^[a-z[_\0-]{0,64}$/.test(word)) return word;
  const name = basename(word.replaceAll("\\", "/")).toLowerCase().slice(0, 64);
  return name
    .replace(/\.(?:exe|cmd)$/, "")
    .replace(/^(python|pypy|ruby|perl|php|lua)[\d.]+$/, "$1")
    .replace(/(?<=.)@.*/, "");
}
