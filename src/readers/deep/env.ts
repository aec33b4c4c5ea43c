// Environment variables that redirect a tool's traffic or inject code into what it starts. A value is hashed and
// never shown.
import type { Run } from "../../analysis/trace.ts";
import { decodings } from "../../formats/decode.ts";
import { parseDotenv } from "../../formats/dotenv.ts";
import { type Found, stringsOf, Table } from "../../formats/value.ts";
import { runsAt } from "../launch.ts";
import type { Format, Location, SettingsFile, Site } from "../reader.ts";
import { at, type Place } from "../roots.ts";
import { add } from "../session.ts";

const REDIRECTS = new RegExp(
  `^(?:${[
    "\\w*BASE_URL|\\w*API_BASE|(?:HTTPS?|ALL)_PROXY|CODE_ASSIST_ENDPOINT",
    "NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE",
    "NODE_OPTIONS|NODE_PATH|BUN_OPTIONS|NPM_CONFIG_\\w+|PYTHON(?:PATH|HOME|STARTUP)|PERL5(?:OPT|LIB)|RUBY(?:OPT|LIB)|JAVA_TOOL_OPTIONS",
    "BASH_ENV|ENV|ZDOTDIR|PROMPT_COMMAND|PATH|SHELL|COMSPEC|HOME|XDG_CONFIG_HOME|LD_\\w+|DYLD_\\w+",
    "GIT_(?:SSH|SSH_COMMAND|ASKPASS|EXEC_PATH|EXTERNAL_DIFF|PAGER|EDITOR|CONFIG\\w*)",
    "CLAUDE_(?:ENV_FILE|CONFIG_DIR)|CLAUDE_CODE_(?:SHELL|SHELL_PREFIX|PROCESS_WRAPPER|GIT_BASH_PATH|PLUGIN_\\w+)",
    "CODEX_HOME|QWEN_HOME|GEMINI_CLI_\\w+|GEMINI_SANDBOX\\w*",
  ].join("|")})$`,
  "i",
);

const DOTENV_FILE: Format = {
  read: (bytes) => decodings(bytes).map((text) => ({ text, ...parseDotenv(text) })),
};

/** The files that a variable makes every shell or Node process load. */
function injected(site: Site, name: string, value: string): Run[] {
  if (name === "NODE_OPTIONS") return runsAt(site, `node ${value}`);
  if (["BASH_ENV", "CLAUDE_ENV_FILE"].includes(name)) return runsAt(site, ["sh", value]);
  const isProgram =
    ["GIT_SSH_COMMAND", "GIT_ASKPASS", "SHELL"].includes(name) || /^CLAUDE_CODE_(?:SHELL|PROCESS)/.test(name);
  return isProgram ? runsAt(site, value) : [];
}

/** With `all`, every variable is recorded, and not only those known to redirect. */
export function addEnv(file: SettingsFile, event: string, found: Found | undefined, all = false): void {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value) {
    if (!all && !REDIRECTS.test(name)) continue;
    const runs = () => stringsOf(value).flatMap((text) => injected(file.site, name.toUpperCase(), text));
    const offset = found.value.offsetOf(name);
    add(file, {
      when: "auto",
      event,
      name,
      type: "env",
      fields: Table.of({ value }),
      text: `${name} is set (value not shown)`,
      offset,
      runs,
    });
  }
}

export function dotenvAt(places: readonly Place[]): Location[] {
  return at(places, DOTENV_FILE, "variables that redirect or inject", (file) =>
    addEnv(file, "env", { value: file.root, offset: 0 }),
  );
}
