// The list of loader variables: environment variables that load code or name a program, such as `NODE_OPTIONS` and
// `EDITOR`. Also recognises their common harmless values.

import type { ReadContext } from "../../api/read-context.ts";
import { anchoredRegExp } from "../values/anchored-regexp.ts";

/** Variables whose value is a command that other programs start. */
export const PROGRAM_VARIABLES = anchoredRegExp(
  [
    "EDITOR|VISUAL|PAGER|BROWSER|MANPAGER|LESS(?:OPEN|CLOSE)|(?:SSH|SUDO)_ASKPASS|RSYNC_RSH",
    "(?:SUDO|KUBE|SVN|GH|SYSTEMD)_EDITOR|(?:AWS|GH|BAT|PSQL|SYSTEMD)_PAGER|GH_BROWSER|KUBECTL_EXTERNAL_DIFF",
    "GIT_(?:PROXY_COMMAND|SEQUENCE_EDITOR)|CC|CXX",
    "(?:CARGO_BUILD_)?RUST(?:C(?:_WORKSPACE)?_WRAPPER|C|DOC)|CARGO_TARGET_\\w+_(?:RUNNER|LINKER)",
  ],
  "i",
);

/** Matched in any case, because Windows ignores the case of variable names. */
export const LOADER_VARIABLES = anchoredRegExp(
  [
    PROGRAM_VARIABLES.source,
    "(?:_|JDK_)JAVA_OPTIONS|(?:JAVA|MAVEN|GRADLE)_OPTS|CLASSPATH|DOTNET_STARTUP_HOOKS|GIT_TEMPLATE_DIR",
    "PERLLIB|PERL5DB|GEM_(?:HOME|PATH)|LUA_(?:INIT|C?PATH)|PHPRC|PHP_INI_SCAN_DIR|GCONV_PATH|(?:VIM|EX)INIT",
    "NODE_OPTIONS|NODE_PATH|BUN_OPTIONS|PYTHON(?:PATH|HOME|STARTUP)|PERL5(?:OPT|LIB)|RUBY(?:OPT|LIB)|JAVA_TOOL_OPTIONS",
    "NPM_CONFIG_(?:\\w*SHELL|NODE_OPTIONS|NODE_GYP|GIT|PYTHON|EDITOR|BROWSER|VIEWER|CALL|PACKAGE)",
    "NPM_CONFIG_(?:INIT_MODULE|ONLOAD_SCRIPT|USERCONFIG|GLOBALCONFIG|PREFIX)",
    "BASH_ENV|ENV|ZDOTDIR|PROMPT_COMMAND|PATH|SHELL|COMSPEC|HOME|XDG_CONFIG_HOME",
    "LD_(?:PRELOAD|AUDIT|\\w*PATH)|DYLD_(?:INSERT_LIBRARIES|\\w*PATH|ROOT|IMAGE_SUFFIX)",
    "GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXEC_PATH|EXTERNAL_DIFF|PAGER|EDITOR|CONFIG(?!_NOSYSTEM$)\\w*)",
  ],
  "i",
);

/** Bash's exported functions and options, and some Python and Node variables. These match in upper case only. */
export const CASE_SENSITIVE_LOADER_VARIABLES =
  /^(?:BASH_FUNC_.+|SHELLOPTS|PS4|PYTHON(?:USERBASE|BREAKPOINT|WARNINGS|PYCACHEPREFIX)|NODE_REPL_EXTERNAL_MODULE)$/s;

/** Matches one Node, Bun or Java option that loads no code. Any other option is assumed to load code. */
const TUNING_OPTION = anchoredRegExp([
  "|\\d+|--(?:max|stack)[-_][\\w-]+(?:=\\d+)?|--(?:no|trace)-[a-z-]+|--expose[-_]gc|--enable-source-maps|--smol",
  "--(?:dns-result-order|unhandled-rejections|disable-warning)=[\\w-]+|--use-(?:system|openssl|bundled)-ca",
  "--openssl-legacy-provider|--experimental-(?:vm-modules|strip-types|transform-types|sqlite)",
  "-X(?:m[sx]|ss)\\d+[kKmMgG]?|-D(?:file\\.encoding|user\\.(?:language|country|timezone)|java\\.awt\\.headless)=[\\w/-]+",
]);

const RUNTIME_OPTION_VARIABLES = /(?:(?:NODE|BUN|JAVA|JAVA_TOOL)_OPTIONS|_OPTS)$/;

/** Matches a well-known program's bare name with harmless options (`code --wait`), or an "off" value (`none`). */
const HARMLESS_PROGRAM = anchoredRegExp([
  "|\\d+|:|true|false|none|echo|cat|more|less(?: -[FRSXri]+)*|bat|delta|n?vim|vi|nano|pico|micro|hx|emacs(?: -nw)?|notepad",
  "(?:code|codium|subl|mate|idea)(?: -w| --wait)?|open|xdg-open|wslview",
  "(?:google[ -])?chrome|chromium|firefox|safari|webkit|(?:ms)?edge|brave|g?cc|[cg]\\+\\+|clang(?:\\+\\+)?|s?ccache",
]);

/** Tests whether a loader variable has a common value that loads no code, such as `PAGER=less`. */
export function isHarmlessValue(upperName: string, value: string): boolean {
  if (RUNTIME_OPTION_VARIABLES.test(upperName)) return value.split(" ").every((option) => TUNING_OPTION.test(option));
  if (PROGRAM_VARIABLES.test(upperName) || /^GIT_(?:PAGER|EDITOR|ASKPASS)$/.test(upperName))
    return HARMLESS_PROGRAM.test(value);
  // A warning category with a dot in it (`ignore::pkg.Warning`) makes Python import that module.
  if (upperName === "PYTHONWARNINGS") return !value.includes(".");
  if (upperName === "PYTHONBREAKPOINT") return value === "0";
  // Most programs use `ENV` for a word such as "production", but sh treats it as a file to source.
  return upperName === "ENV" && /^[\w-]*$/.test(value);
}

/** Tests whether a variable can load code or name a program, regardless of its value. */
export function isLoaderVariable({ tools }: ReadContext, name: string): boolean {
  return (
    LOADER_VARIABLES.test(name) ||
    CASE_SENSITIVE_LOADER_VARIABLES.test(name) ||
    tools.some((tool) => tool.variables?.loaders?.test(name.toUpperCase()))
  );
}
