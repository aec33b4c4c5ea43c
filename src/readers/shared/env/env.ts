// Reads `env` tables and .env files for variables that redirect a tool's traffic or inject code into the programs that
// it starts. Values are hashed, and never shown. Variables that only one tool obeys are declared in `Tool.variables`.
import { decodings } from "../../../parsers/decode.ts";
import { dotenvTexts, parseDotenv } from "../../../parsers/dotenv.ts";
import { type Found, stringsOf, Table, type Value } from "../../../parsers/value.ts";
import type { Finding } from "../../api/finding.ts";
import { at, type Place } from "../../api/locations.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { variablesOf } from "../../api/variables.ts";
import { anyOf } from "../values/any-of.ts";
import { envFinding } from "./env-finding.ts";
import { FURTHER_LOADERS, isHarmless, LOADERS, PROGRAMS } from "./loaders.ts";

const REDIRECTS = anyOf(
  [
    "\\w*BASE_URL|\\w*API_BASE|(?:HTTPS?|ALL)_PROXY",
    "NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE",
    "NPM_CONFIG_\\w+|LD_\\w+|DYLD_\\w+|GIT_CONFIG_NOSYSTEM",
  ],
  "i",
);

const GENERAL = [REDIRECTS, LOADERS, FURTHER_LOADERS];
/** Variables that set where a tool sends its telemetry, and whether that includes prompts. */
const TELEMETRY = /^OTEL_(?:EXPORTER_\w*ENDPOINT|LOG_(?!LEVEL)\w+)$/;
/** `DATABASE_URL` happens to end in `BASE_URL`, but redirects no tool. */
const DATABASE = /DATABASE_URL$/i;

/** In an application's .env file, these are either the application's own or do not override the shell's values. */
const APPLICATIONS = /BASE_URL$|API_BASE$|^LD_(?!PRELOAD$|AUDIT$|LIBRARY_PATH$)|^(?:HOME|SHELL|COMSPEC|CC)$/i;
/**
 * Matches a whole `NODE_OPTIONS` or `JAVA_TOOL_OPTIONS` value that only tunes the runtime. `TUNING_OPTION` in
 * loaders.ts accepts a different set of options, so the two are not interchangeable.
 */
const ONLY_TUNING =
  /^(?:\s*(?:--(?:max[-_][\w-]+=\d+|enable-source-maps|no-warnings|no-deprecation|openssl-legacy-provider)|-X(?:m[sx]|ss)\d+[kmg]?))*\s*$/i;
/** npm settings that redirect nothing and load no code. */
const NPM_OUTPUT = /^NPM_CONFIG_(?:LOGLEVEL|FUND|AUDIT|PROGRESS|COLOR|PRODUCTION|UPDATE_NOTIFIER)$/i;
/** Outside Windows, only these variables also take effect when their names are not in upper case. */
const ANY_CASE = /_PROXY$|^NPM_CONFIG_|^BASH_FUNC_/i;

const DOTENV_FILE: Format = {
  read: (bytes) =>
    decodings(bytes)
      .flatMap(dotenvTexts)
      .map((text) => ({ text, ...parseDotenv(text) })),
};

/** Tests whether a variable is listed as an entry even if no hook runs its value. */
function isListed({ tools }: ReadContext, name: string): boolean {
  const isObeyed = variablesOf(tools).some(({ redirecting }) => redirecting?.test(name.toUpperCase()));
  return !DATABASE.test(name) && (isObeyed || [...GENERAL, TELEMETRY].some((names) => names.test(name)));
}

/**
 * Reads an `env` table. Variables that are known to redirect or inject are listed as entries or, with `listAll`, every
 * variable is. The rest are still passed to the analysis, because a hook may run one of them.
 */
export function* readEnv(
  file: SettingsFile,
  event: string,
  found: Found | undefined,
  all = false,
): Iterable<Finding<SettingsFile>> {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value) {
    const finding = envFinding(file, event, name, { value, offset: found.value.offsetOf(name) });
    yield { ...finding, isUnlisted: !all && !isListed(file.context, name) };
  }
}

/** Declares .env files that belong to the tool alone. */
export function dotenvAt(places: readonly Place[]): Location[] {
  return at(places, DOTENV_FILE, "variables that redirect traffic or inject code", (file) =>
    readEnv(file, "env", { value: file.root, offset: 0 }),
  );
}

/** Opens regular files only: `.env` is also a common name for a Python environment, or a secret manager's pipe. */
export const SHARED_DOTENV_FILE: Format = { ...DOTENV_FILE, opens: (path, { files }) => files.kind(path) === "file" };

/** Tests whether a variable affects programs in general. `ENV` counts only if its value looks like a file. */
function actsOnAnyProgram({ machine }: ReadContext, name: string, value: Value): boolean {
  const capitals = name.toUpperCase();
  if (!GENERAL.some((names) => names.test(name)) || APPLICATIONS.test(name) || NPM_OUTPUT.test(name)) return false;
  if (name !== capitals && machine.platform !== "win32" && !ANY_CASE.test(name)) return false;
  const values = stringsOf(value);
  if (capitals === "ENV") return values.some((text) => /[/$]|\.\w*sh$/.test(text));
  if (PROGRAMS.test(name) || /JAVA_OPTIONS$|_OPTS$/.test(capitals))
    return !values.every((text) => isHarmless(capitals, text));
  return !/^(?:NODE|JAVA_TOOL)_OPTIONS$/.test(capitals) || !values.every((text) => ONLY_TUNING.test(text));
}

/**
 * Reads a .env file that the tool shares with an application. Only the variables that match `toolVariables` or affect
 * programs in general are listed. The files that the others name are not watched, unless a hook runs such a value.
 */
export function* readSharedDotenv(file: SettingsFile, own?: RegExp): Results {
  const { root, context } = file;
  const counts = (name: string): boolean =>
    own?.test(name.toUpperCase()) || actsOnAnyProgram(context, name, root.get(name) ?? null);
  for (const finding of readEnv(file, "env", { value: root, offset: 0 }, true))
    yield counts(finding.name ?? "") ? finding : { ...finding, isUnlisted: true, runs: () => [] };
}

/** Declares .env files that the tool shares with an application (see `readSharedDotenv`). */
export function sharedDotenvAt(places: readonly Place[], own: RegExp): Location[] {
  const takes = "variables that the tool obeys, set a proxy or inject code, but not the application's own variables";
  return at(places, SHARED_DOTENV_FILE, takes, (file) => readSharedDotenv(file, own));
}
