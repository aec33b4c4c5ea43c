// Reads `env` tables and .env files for variables that redirect a tool's traffic or inject code into the programs that
// it starts. Values are hashed, and not stored. Variables that only one tool obeys are declared in `Tool.variables`.

import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { type LocatedValue, Table, toStringList, type Value } from "../../../parsers/common/value.ts";
import { listDotenvVariants, parseDotenv } from "../../../parsers/dotenv.ts";
import { fileLocations, type RootedPath } from "../../api/locations.ts";
import { mapFindings } from "../../api/map-findings.ts";
import type { ReadContext, SettingsFile } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Location } from "../../api/tool.ts";
import { listToolVariables } from "../../api/variables.ts";
import { anchoredRegExp } from "../values/anchored-regexp.ts";
import { PROXY_VARIABLES, REGISTRY_VARIABLES } from "../values/redirects.ts";
import { readConfigVariables } from "./config-variables.ts";
import { createEnvFinding } from "./env-finding.ts";
import {
  CASE_SENSITIVE_LOADER_VARIABLES,
  isHarmlessValue,
  LOADER_VARIABLES,
  PROGRAM_VARIABLES,
} from "./loader-variables.ts";

const REDIRECTING_VARIABLES = anchoredRegExp(
  [
    "\\w*BASE_URL|\\w*API_BASE",
    PROXY_VARIABLES.source,
    REGISTRY_VARIABLES.source,
    "NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE",
    "NPM_CONFIG_\\w+|LD_\\w+|DYLD_\\w+|GIT_CONFIG_NOSYSTEM",
  ],
  "i",
);

const GENERAL_PATTERNS = [REDIRECTING_VARIABLES, LOADER_VARIABLES, CASE_SENSITIVE_LOADER_VARIABLES];
/** Variables that set where a tool sends its telemetry, and whether that includes prompts. */
const TELEMETRY_VARIABLES = /^OTEL_(?:EXPORTER_\w*ENDPOINT|LOG_(?!LEVEL)\w+)$/;
/** `DATABASE_URL` happens to end in `BASE_URL`, but redirects no tool. */
const DATABASE_URL = /DATABASE_URL$/i;

/** In an application's .env file, these are either the application's own or do not override the shell's values. */
const APPLICATION_VARIABLES = /BASE_URL$|API_BASE$|^LD_(?!PRELOAD$|AUDIT$|LIBRARY_PATH$)|^(?:HOME|SHELL|COMSPEC|CC)$/i;
/**
 * Matches a whole `NODE_OPTIONS` or `JAVA_TOOL_OPTIONS` value that only tunes the runtime. `TUNING_OPTION` in
 * loader-variables.ts accepts a different set of options, so the two are not interchangeable.
 */
const TUNING_OPTIONS_ONLY =
  /^(?:\s*(?:--(?:max[-_][\w-]+=\d+|enable-source-maps|no-warnings|no-deprecation|openssl-legacy-provider)|-X(?:m[sx]|ss)\d+[kmg]?))*\s*$/i;
/** npm settings that redirect nothing and load no code. */
const HARMLESS_NPM_VARIABLES = /^NPM_CONFIG_(?:LOGLEVEL|FUND|AUDIT|PROGRESS|COLOR|PRODUCTION|UPDATE_NOTIFIER)$/i;
/** Outside Windows, only these variables also take effect when their names are not in upper case. */
const CASE_INSENSITIVE_VARIABLES = /_PROXY$|^NPM_CONFIG_|^BASH_FUNC_/i;

const DOTENV_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes)
      .flatMap(listDotenvVariants)
      .map((text) => ({ text, ...parseDotenv(text) })),
};

/** Tests whether a variable is listed as an entry even if no hook runs its value. */
function isListed({ tools }: ReadContext, name: string): boolean {
  const isObeyed = listToolVariables(tools).some(({ redirecting, apiAddresses }) =>
    [redirecting, apiAddresses].some((pattern) => pattern?.test(name.toUpperCase())),
  );
  return (
    !DATABASE_URL.test(name) &&
    (isObeyed || [...GENERAL_PATTERNS, TELEMETRY_VARIABLES].some((pattern) => pattern.test(name)))
  );
}

/**
 * Reads an `env` table. Variables that are known to redirect or inject are listed as entries or, with `listAll`, every
 * variable is. The rest are still passed to the analysis, because a hook may run one of them. The config files
 * that variables name are read too.
 */
export function* readEnv(file: SettingsFile, event: string, found: LocatedValue | undefined, listAll = false): Results {
  if (!(found?.value instanceof Table)) return;
  for (const [name, value] of found.value) {
    const finding = createEnvFinding(file, event, name, { value, offset: found.value.getKeyOffset(name) });
    yield { ...finding, isUnlisted: !listAll && !isListed(file.context, name) };
  }
  yield* readConfigVariables(file, found.value);
}

/** Declares .env files that belong to the tool alone. */
export function dotenvLocations(paths: readonly RootedPath[]): Location[] {
  return fileLocations(paths, DOTENV_FILE, "variables that redirect traffic or inject code", (file) =>
    readEnv(file, "env", { value: file.root, offset: 0 }),
  );
}

/** Opens regular files only: `.env` is also a common name for a Python environment, or a secret manager's pipe. */
export const SHARED_DOTENV_FILE: Format = {
  ...DOTENV_FILE,
  shouldOpen: (path, { files }) => files.kind(path) === "file",
};

/** Tests whether a variable affects programs in general. `ENV` counts only if its value looks like a file. */
function affectsAnyProgram({ machine }: ReadContext, name: string, value: Value): boolean {
  const upperName = name.toUpperCase();
  if (
    !GENERAL_PATTERNS.some((pattern) => pattern.test(name)) ||
    APPLICATION_VARIABLES.test(name) ||
    HARMLESS_NPM_VARIABLES.test(name)
  )
    return false;
  if (name !== upperName && machine.platform !== "win32" && !CASE_INSENSITIVE_VARIABLES.test(name)) return false;
  const values = toStringList(value);
  if (upperName === "ENV") return values.some((text) => /[/$]|\.\w*sh$/.test(text));
  if (PROGRAM_VARIABLES.test(name) || /JAVA_OPTIONS$|_OPTS$/.test(upperName))
    return !values.every((text) => isHarmlessValue(upperName, text));
  return !/^(?:NODE|JAVA_TOOL)_OPTIONS$/.test(upperName) || !values.every((text) => TUNING_OPTIONS_ONLY.test(text));
}

/**
 * Reads a .env file that the tool shares with an application. Only the variables that match `toolVariables` or affect
 * programs in general are listed. The files that the others name are not watched, unless a hook runs such a value.
 */
export function readSharedDotenv(file: SettingsFile, toolVariables?: RegExp): Results {
  const { root, context } = file;
  const shouldList = (name: string): boolean =>
    toolVariables?.test(name.toUpperCase()) || affectsAnyProgram(context, name, root.get(name) ?? null);
  return mapFindings(readEnv(file, "env", { value: root, offset: 0 }, true), (finding) =>
    shouldList(finding.name ?? "") ? finding : { ...finding, isUnlisted: true, runs: () => [] },
  );
}

/** Declares .env files that the tool shares with an application (see `readSharedDotenv`). */
export function sharedDotenvLocations(paths: readonly RootedPath[], toolVariables: RegExp): Location[] {
  const description =
    "variables that the tool obeys, set a proxy or inject code, but not the application's own variables";
  return fileLocations(paths, SHARED_DOTENV_FILE, description, (file) => readSharedDotenv(file, toolVariables));
}
