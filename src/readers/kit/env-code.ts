// Environment variables that load code or name a program. These are reported without --deep. A deep reader that goes
// over the same table makes the same findings, which count once.
import { type Found, Table, type Value } from "../../formats/value.ts";
import { envFinding } from "./env-finding.ts";
import type { Results } from "./results.ts";
import type { SettingsFile, Site } from "./site.ts";

/** In any letter case, as Windows takes them. */
export const LOADERS = new RegExp(
  `^(?:${[
    "NODE_OPTIONS|NODE_PATH|BUN_OPTIONS|PYTHON(?:PATH|HOME|STARTUP)|PERL5(?:OPT|LIB)|RUBY(?:OPT|LIB)|JAVA_TOOL_OPTIONS",
    "NPM_CONFIG_(?:\\w*SHELL|NODE_OPTIONS|NODE_GYP|GIT|PYTHON|EDITOR|BROWSER|VIEWER|CALL|PACKAGE)",
    "NPM_CONFIG_(?:INIT_MODULE|ONLOAD_SCRIPT|USERCONFIG|GLOBALCONFIG|PREFIX)",
    "BASH_ENV|ENV|ZDOTDIR|PROMPT_COMMAND|PATH|SHELL|COMSPEC|HOME|XDG_CONFIG_HOME",
    "LD_(?:PRELOAD|AUDIT|\\w*PATH)|DYLD_(?:INSERT_LIBRARIES|\\w*PATH|ROOT|IMAGE_SUFFIX)",
    "GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXEC_PATH|EXTERNAL_DIFF|PAGER|EDITOR|CONFIG(?!_NOSYSTEM$)\\w*)",
  ].join("|")})$`,
  "i",
);

/** Bash's exported functions and options, and further ways to load code. */
export const FURTHER_LOADERS =
  /^(?:BASH_FUNC_.+|SHELLOPTS|PS4|PYTHON(?:USERBASE|BREAKPOINT|WARNINGS|PYCACHEPREFIX)|NODE_REPL_EXTERNAL_MODULE)$/s;

/** One option of Node, Bun or Java that loads nothing. An option that is not listed may load code. */
const TUNING_OPTION = new RegExp(
  `^(?:${[
    "|\\d+|--(?:max|stack)[-_][\\w-]+(?:=\\d+)?|--(?:no|trace)-[a-z-]+|--expose[-_]gc|--enable-source-maps|--smol",
    "--(?:dns-result-order|unhandled-rejections|disable-warning)=[\\w-]+|--use-(?:system|openssl|bundled)-ca",
    "--openssl-legacy-provider|--experimental-(?:vm-modules|strip-types|transform-types|sqlite)",
    "-X(?:m[sx]|ss)\\d+[kKmMgG]?|-D(?:file\\.encoding|user\\.(?:language|country|timezone)|java\\.awt\\.headless)=[\\w/-]+",
  ].join("|")})$`,
);

/** Whether a variable that can load code has one of its everyday values, which load none. */
function isHarmless(capitals: string, value: string): boolean {
  if (/(?:NODE|BUN|JAVA_TOOL)_OPTIONS$/.test(capitals)) return value.split(" ").every((one) => TUNING_OPTION.test(one));
  if (/^GIT_(?:PAGER|EDITOR|ASKPASS)$/.test(capitals)) return /^(?:cat|less|true|false|echo|:|)$/.test(value);
  // Python imports the module of a warning's category, which is named with a dot.
  if (capitals === "PYTHONWARNINGS") return !value.includes(".");
  if (capitals === "PYTHONBREAKPOINT") return value === "0";
  // To most programs `ENV` is a word such as "production". To sh it is a file to source.
  return capitals === "ENV" && /^[\w-]*$/.test(value);
}

/** Whether a variable loads code or names a program, whatever its value. */
export function isLoader({ tools }: Site, name: string): boolean {
  return (
    LOADERS.test(name) ||
    FURTHER_LOADERS.test(name) ||
    tools.some((tool) => tool.variables?.loaders?.test(name.toUpperCase()))
  );
}

function loadsCode(site: Site, name: string, value: Value): boolean {
  return (
    isLoader(site, name) &&
    value !== null &&
    (typeof value === "object" || !isHarmless(name.toUpperCase(), String(value)))
  );
}

/** The variables of a table that load code or name a program. */
export function* readCodeEnv(file: SettingsFile, event: string, found: Found | undefined): Results {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value)
    if (loadsCode(file.site, name, value))
      yield envFinding(file, event, name, { value, offset: found.value.offsetOf(name) });
}
