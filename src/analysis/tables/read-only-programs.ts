// Lists the programs that only read, list or write the files that they are given. `cat a.js` does not cause a.js to be
// watched. Any program that is not listed here is assumed to run the files that it is given.

import type { PartialText } from "../base/partial-text.ts";
import { wordSet } from "./word-lists.ts";

/** The programs that never run their arguments, whatever options they get. */
export const READ_ONLY_PROGRAMS = wordSet(
  "echo printf test [ [[ : true false exit return case fi esac done } unset wait sleep kill pkill pgrep killall " +
    "which hash type man rem :: ls tree stat file du df rm rimraf rmdir touch mkdir mktemp chmod chown dirname basename " +
    "realpath readlink pwd date cat tac bat head tail less more wc nl cut tr sort uniq comm cmp diff paste column " +
    "fold tee od xxd base64 base32 iconv dos2unix md5 md5sum shasum sha1sum sha256sum sha512sum cksum grep egrep " +
    "fgrep ag ack cloc tokei ctags curl wget logger say afplay paplay notify-send terminal-notifier pbcopy " +
    "write-host write-output write-error write-warning write-verbose test-path get-content get-item get-childitem " +
    "select-string set-content add-content out-file remove-item new-item join-path split-path resolve-path findstr",
);

/** Text filters only read their input, but they load the file after an option such as `-f`. */
export const TEXT_FILTERS = wordSet("sed gsed awk gawk mawk jq yq");
/** These programs take a query and data files, so their output is a value in a file and not its text. */
export const QUERY_PROGRAMS = wordSet("jq yq");
/** Linters and formatters only read their input, but they load the file after an option such as `--config`. */
export const LINTERS_AND_FORMATTERS = wordSet(
  "prettier eslint eslint_d biome oxlint oxfmt dprint standard xo jshint stylelint markdownlint markdownlint-cli2 tsc tsgo " +
    "vue-tsc ruff black isort autopep8 yapf flake8 pyflakes pycodestyle pylint mypy pyright basedpyright ty bandit " +
    "py_compile compileall json.tool shellcheck shfmt gofmt gofumpt goimports golangci-lint staticcheck rustfmt rubocop " +
    "standardrb clang-format swiftformat swiftlint ktlint stylua luacheck phpcs phpcbf php-cs-fixer phpstan cspell " +
    "codespell typos semgrep gitleaks rg madge jscpd vulture pydocstyle",
);
/** Bundlers only read their entry files, and load files after the same options as linters. */
export const BUNDLERS = wordSet(
  "esbuild tsup tsup-node tsdown rollup rolldown webpack rspack ncc microbundle swc babel",
);
const BUNDLER_LOAD_OPTION = /^(?:-p|--on-?success|--presets)$/i;
const FILTER_LOAD_OPTION = /^(?:-[a-zA-Z]*f|--(?:from-)?file|-i|--include)$/;
const LINTER_LOAD_OPTION =
  /^(?:-[cr]|--pre|--(?!no-).*(?:config|plugin|require|rule|format|parser|syntax|load|bootstrap).*)$/;

/** The programs that are read-only with certain subcommands, like `git diff`. */
export const READ_ONLY_SUBCOMMANDS = new Map(
  Object.entries({
    git:
      "add diff diff-files diff-index diff-tree status log show blame grep ls-files ls-tree cat-file hash-object rev-parse " +
      "rev-list check-ignore checkout restore reset rm mv stash commit branch update-index",
    cargo: "fmt",
    go: "fmt vet",
    deno: "fmt lint check",
    bun: "build",
    dart: "format analyze",
    ruby: "-c",
    php: "-l",
  }).map(([name, verbs]) => [name, wordSet(verbs)]),
);

/** The read-only programs and shell keywords that print nothing. */
export const SILENT_PROGRAMS = new Set([
  "case",
  "mkdir",
  "rm",
  "touch",
  "chmod",
  "sleep",
  "kill",
  "test",
  "[",
  "[[",
  ":",
  "true",
  "false",
  "exit",
  "return",
  "fi",
  "done",
  "esac",
  "}",
]);

/**
 * Returns the arguments that a read-only program may still load as code, like `rules.js` in `eslint -c rules.js src`.
 * Returns undefined if the program is not known to be read-only.
 */
export function findLoadsOfReadOnlyProgram(name: string, args: PartialText[]): PartialText[] | undefined {
  if (READ_ONLY_PROGRAMS.has(name)) return [];
  const takesValue = (word: PartialText | undefined): boolean => name === "git" && /^-[Cc]$/.test(word?.text ?? "");
  const subcommandIndex = args.findIndex(
    (word, index) => word.text !== "--no-pager" && !takesValue(word) && !takesValue(args[index - 1]),
  );
  // A setting before the subcommand may name a program, as in `git -c core.pager=./x.sh log`.
  if (READ_ONLY_SUBCOMMANDS.get(name)?.has(args[subcommandIndex]?.text ?? ""))
    return args.slice(0, subcommandIndex).filter(({ text }) => text.includes("="));
  const isFilter = TEXT_FILTERS.has(name);
  if (!isFilter && !LINTERS_AND_FORMATTERS.has(name) && !BUNDLERS.has(name)) return undefined;
  const isLoadOption = (option: string): boolean =>
    isFilter
      ? FILTER_LOAD_OPTION.test(option) && (option !== "-i" || name === "gawk")
      : (LINTER_LOAD_OPTION.test(option) && !(option === "-c" && /^(?:prettier|rg)$/.test(name))) ||
        (BUNDLERS.has(name) && BUNDLER_LOAD_OPTION.test(option));
  return args.filter(({ text }, index) => {
    const optionWithValue = /^(--[^=]+)=|^(-[a-z]).*[./]/.exec(text);
    const startsPrograms = name.endsWith("awk") && /system *\(|\| *getline|\| *"/.test(text);
    return (
      startsPrograms ||
      isLoadOption(optionWithValue?.[1] ?? optionWithValue?.[2] ?? args[index - 1]?.text.replace(/.*=.*/s, "") ?? "")
    );
  });
}
