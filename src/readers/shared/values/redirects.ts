// The variables and options whose value is an address, and which of them send an agent's API requests or its package
// downloads elsewhere. Each tool declares the variables for its own API in `Tool.variables`.
import { type Table, toStringList } from "../../../parsers/common/value.ts";
import type { SettingEffect } from "../../api/finding.ts";
import type { ReadContext } from "../../api/read-context.ts";
import { listToolVariables } from "../../api/variables.ts";
import { toRedirects } from "./addresses.ts";
import { anchoredRegExp } from "./anchored-regexp.ts";
import { listNamedValues } from "./named-values.ts";

export const PROXY_VARIABLES = /^(?:HTTPS?|ALL)_PROXY$/i;
/** Variables that set where a package manager downloads from. */
export const REGISTRY_VARIABLES = anchoredRegExp(
  [
    "P?NPM_CONFIG_(?:(?:@[^:]+:)?REGISTRY|(?:HTTPS?[_-])?PROXY)|YARN_(?:REGISTRY|NPM_REGISTRY_SERVER)",
    "BUN_CONFIG_REGISTRY|COREPACK_NPM_REGISTRY|GOPROXY",
    "(?:PIP|UV)_(?:(?:EXTRA_)?INDEX_URL|FIND_LINKS)|PIP_PROXY|UV_(?:DEFAULT_)?INDEX",
  ],
  "i",
);
/** Any program's base URL, or a telemetry endpoint. `DATABASE_URL` only happens to end in `BASE_URL`. */
const OTHER_ADDRESS_VARIABLES = /(?<!DATA)BASE_URL$|API_BASE$|(?:OTEL|OTLP)_\w{0,40}ENDPOINT$/i;

const PACKAGE_MANAGER = /\b(?:np[mx]|pnp[mx]|yarn|bunx?|deno|uvx?|pip[x3]?)\b/;
const REGISTRY_OPTION =
  /\s(?:--(?:(?:@[\w.-]{1,100}:)?registry|(?:extra-)?index-url|(?:default-)?index|find-links)|-i(?= ["']?http))[= ]["']?([^\s"']+)/g;

function redirectsAgent({ tools }: ReadContext, name: string): boolean {
  return (
    PROXY_VARIABLES.test(name) ||
    REGISTRY_VARIABLES.test(name) ||
    listToolVariables(tools).some(({ apiAddresses }) => apiAddresses?.test(name.toUpperCase()))
  );
}

/** Tests whether a variable's value is an address to which some program sends its traffic. */
export function isAddressVariable(context: ReadContext, name: string): boolean {
  return OTHER_ADDRESS_VARIABLES.test(name) || redirectsAgent(context, name);
}

/** Returns the redirects of a variable that is set for the agent itself. */
export function findVariableRedirects(
  context: ReadContext,
  name: string,
  values: readonly string[],
): SettingEffect[] | undefined {
  return redirectsAgent(context, name) ? toRedirects(values) : undefined;
}

/**
 * Returns the redirects of one hook, task or server, from its variables and its command line. Only package downloads
 * count, because where the program sends its own requests is not the agent's traffic.
 */
export function findDownloadRedirects(fields: Table, line: string): SettingEffect[] | undefined {
  const variables = listNamedValues(fields).filter(({ kind }) => kind === "env");
  if (variables.length === 0 && !/registry|index|find-links|-i /.test(line)) return undefined;
  const downloads = PACKAGE_MANAGER.test(line);
  return toRedirects([
    ...variables.flatMap(({ name, value }) =>
      REGISTRY_VARIABLES.test(name) || (downloads && PROXY_VARIABLES.test(name)) ? toStringList(value) : [],
    ),
    ...(downloads ? [...line.matchAll(REGISTRY_OPTION)].map(([, address = ""]) => address) : []),
  ]);
}
