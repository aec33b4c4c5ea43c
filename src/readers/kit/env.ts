// Environment variables that redirect a tool's traffic or inject code into what it starts. A value is hashed and
// never shown. The variables that one tool alone obeys are in its own module.
import type { Run } from "../../analysis/trace.ts";
import { decodings } from "../../formats/decode.ts";
import { dotenvTexts, parseDotenv } from "../../formats/dotenv.ts";
import { type Found, stringsOf, Table } from "../../formats/value.ts";
import { SECOND_RULES } from "../../model/rules.ts";
import { newlyFollowed, runsAt, withEnv } from "./launch.ts";
import { at, type Place } from "./places.ts";
import type { Results } from "./results.ts";
import { type SettingsFile, type Site, watchedSince } from "./site.ts";
import type { Format, Location } from "./tool.ts";

const REDIRECTS = new RegExp(
  `^(?:${[
    "\\w*BASE_URL|\\w*API_BASE|(?:HTTPS?|ALL)_PROXY",
    "NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE",
    "NODE_OPTIONS|NODE_PATH|BUN_OPTIONS|NPM_CONFIG_\\w+|PYTHON(?:PATH|HOME|STARTUP)|PERL5(?:OPT|LIB)|RUBY(?:OPT|LIB)|JAVA_TOOL_OPTIONS",
    "BASH_ENV|ENV|ZDOTDIR|PROMPT_COMMAND|PATH|SHELL|COMSPEC|HOME|XDG_CONFIG_HOME|LD_\\w+|DYLD_\\w+",
    "GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXEC_PATH|EXTERNAL_DIFF|PAGER|EDITOR|CONFIG\\w*)",
  ].join("|")})$`,
  "i",
);

/** Those that the first rules did not know: bash's exported functions and options, and further ways to load code. */
const FURTHER =
  /^(?:BASH_FUNC_.+|SHELLOPTS|PS4|PYTHON(?:USERBASE|BREAKPOINT|WARNINGS|PYCACHEPREFIX)|NODE_REPL_EXTERNAL_MODULE)$/s;

const DOTENV_FILE: Format = {
  read: (bytes) =>
    decodings(bytes)
      .flatMap(dotenvTexts)
      .map((text) => ({ text, ...parseDotenv(text) })),
};

/** The commands that a variable makes a shell, Node or a tool run. */
function injected(site: Site, name: string, value: string): Run[] {
  const isSome = (use: "sourced" | "run"): boolean => site.tools.some(({ variables }) => variables?.[use]?.test(name));
  if (name === "NODE_OPTIONS") return runsAt(site, `node ${value}`);
  if (name === "BASH_ENV" || isSome("sourced")) return runsAt(site, ["sh", value]);
  return ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || isSome("run") ? runsAt(site, value) : [];
}

/** With `all`, every variable is an entry, and not only those known to redirect. The others are still followed. */
export function* readEnv(outer: SettingsFile, event: string, found: Found | undefined, all = false): Results {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value) {
    const capitals = name.toUpperCase();
    const isGeneral = all || REDIRECTS.test(name);
    const obeying = isGeneral
      ? undefined
      : outer.site.tools.find(({ variables }) => variables?.redirecting?.test(capitals));
    const isUnlisted = !isGeneral && !obeying && !FURTHER.test(name);
    const file = isGeneral ? outer : { ...outer, site: watchedSince(outer.site, obeying?.since ?? SECOND_RULES) };
    const sets = stringsOf(value);
    yield {
      kind: "finding",
      file,
      offset: found.value.offsetOf(name),
      when: "auto",
      event,
      name,
      type: "env",
      fields: Table.of({ value }),
      text: `${name} is set (value not shown)`,
      sets,
      isUnlisted,
      runs: () =>
        sets.flatMap((text) => [
          ...injected(file.site, capitals, text),
          ...newlyFollowed(withEnv(runsAt(file.site, []), Table.at(0).set(name, text))),
        ]),
    };
  }
}

export function dotenvAt(places: readonly Place[]): Location[] {
  return at(places, DOTENV_FILE, "variables that redirect or inject", (file) =>
    readEnv(file, "env", { value: file.root, offset: 0 }),
  );
}
