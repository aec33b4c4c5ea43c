// Environment variables that redirect a tool's traffic or inject code into what it starts. A value is hashed and
// never shown. The variables that one tool alone obeys are in its own module.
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
/** Where a tool sends its telemetry, and whether prompts are in it. */
const TELEMETRY = /^OTEL_(?:EXPORTER_\w*ENDPOINT|LOG_(?!LEVEL)\w+)$/;
/** It ends like a base URL, and is none. */
const DATABASE = /DATABASE_URL$/i;

/** In a file that an application shares, these are the application's own, or do not replace what the shell has set. */
const APPLICATIONS = /BASE_URL$|API_BASE$|^LD_(?!PRELOAD$|AUDIT$|LIBRARY_PATH$)|^(?:HOME|SHELL|COMSPEC|CC)$/i;
const ONLY_TUNING =
  /^(?:\s*(?:--(?:max[-_][\w-]+=\d+|enable-source-maps|no-warnings|no-deprecation|openssl-legacy-provider)|-X(?:m[sx]|ss)\d+[kmg]?))*\s*$/i;
const NPM_OUTPUT = /^NPM_CONFIG_(?:LOGLEVEL|FUND|AUDIT|PROGRESS|COLOR|PRODUCTION|UPDATE_NOTIFIER)$/i;
/** Only these count in small letters too, except on Windows. */
const ANY_CASE = /_PROXY$|^NPM_CONFIG_|^BASH_FUNC_/i;

const DOTENV_FILE: Format = {
  read: (bytes) =>
    decodings(bytes)
      .flatMap(dotenvTexts)
      .map((text) => ({ text, ...parseDotenv(text) })),
};

/** Whether a variable is an entry even where no hook takes a program from it. */
function isListed({ tools }: ReadContext, name: string): boolean {
  const isObeyed = variablesOf(tools).some(({ redirecting }) => redirecting?.test(name.toUpperCase()));
  return !DATABASE.test(name) && (isObeyed || [...GENERAL, TELEMETRY].some((names) => names.test(name)));
}

/** With `all`, every variable is an entry, and not only those known to redirect. The others are still followed. */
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

export function dotenvAt(places: readonly Place[]): Location[] {
  return at(places, DOTENV_FILE, "variables that redirect or inject", (file) =>
    readEnv(file, "env", { value: file.root, offset: 0 }),
  );
}

/** `.env` is also a usual name for a Python environment, and a secret manager may put a pipe there. */
export const SHARED_DOTENV_FILE: Format = { ...DOTENV_FILE, opens: (path, { files }) => files.kind(path) === "file" };

/** Whether a variable acts on any program that is started with it. `ENV` does only if it names a file. */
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
 * A file of variables that is mostly an application's. `own` are those that the tool itself obeys. The files that the rest
 * name are not watched, but a hook may take its program from one.
 */
export function* readSharedDotenv(file: SettingsFile, own?: RegExp): Results {
  const { root, context } = file;
  const counts = (name: string): boolean =>
    own?.test(name.toUpperCase()) || actsOnAnyProgram(context, name, root.get(name) ?? null);
  for (const finding of readEnv(file, "env", { value: root, offset: 0 }, true))
    yield counts(finding.name ?? "") ? finding : { ...finding, isUnlisted: true, runs: () => [] };
}

export function sharedDotenvAt(places: readonly Place[], own: RegExp): Location[] {
  const takes = "the variables that the tool itself obeys, proxies, and those that inject; not an application's own";
  return at(places, SHARED_DOTENV_FILE, takes, (file) => readSharedDotenv(file, own));
}
