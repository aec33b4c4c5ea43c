// Environment variables that redirect a tool's traffic or inject code into what it starts. A value is hashed and
// never shown. The variables that one tool alone obeys are in its own module.
import type { Run } from "../../analysis/trace.ts";
import { decodings } from "../../formats/decode.ts";
import { parseDotenv } from "../../formats/dotenv.ts";
import { type Found, stringsOf, Table } from "../../formats/value.ts";
import { runsAt } from "./launch.ts";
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

const DOTENV_FILE: Format = {
  read: (bytes) => decodings(bytes).map((text) => ({ text, ...parseDotenv(text) })),
};

/** The files that a variable makes every shell or Node process load. */
function injected(site: Site, name: string, value: string): Run[] {
  const isSome = (use: "sourced" | "run"): boolean => site.tools.some(({ variables }) => variables?.[use]?.test(name));
  if (name === "NODE_OPTIONS") return runsAt(site, `node ${value}`);
  if (name === "BASH_ENV" || isSome("sourced")) return runsAt(site, ["sh", value]);
  return ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || isSome("run") ? runsAt(site, value) : [];
}

/** With `all`, every variable is a finding, and not only those known to redirect. */
export function* readEnv(outer: SettingsFile, event: string, found: Found | undefined, all = false): Results {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value) {
    const capitals = name.toUpperCase();
    const isGeneral = all || REDIRECTS.test(name);
    const obeying = isGeneral
      ? undefined
      : outer.site.tools.find(({ variables }) => variables?.redirecting?.test(capitals));
    if (!isGeneral && !obeying) continue;
    const file = obeying ? { ...outer, site: watchedSince(outer.site, obeying.since) } : outer;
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
      runs: () => stringsOf(value).flatMap((text) => injected(file.site, capitals, text)),
    };
  }
}

export function dotenvAt(places: readonly Place[]): Location[] {
  return at(places, DOTENV_FILE, "variables that redirect or inject", (file) =>
    readEnv(file, "env", { value: file.root, offset: 0 }),
  );
}
