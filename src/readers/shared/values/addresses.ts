// Reads the host out of a setting that holds an address, and decides whether the address is a redirect.
import type { SettingEffect } from "../../api/finding.ts";

/** The hosts that agents and package managers use when nothing is set. */
export const USUAL_HOSTS = new Set([
  ...["registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com", "pypi.org", "pypi.python.org"],
  ...["proxy.golang.org", "api.anthropic.com", "api.openai.com", "chatgpt.com", "generativelanguage.googleapis.com"],
]);
/** Without a scheme, a word counts as an address only if it has a port or a top-level domain. It could be a secret. */
const BARE_ADDRESS = /^(?:.*@)?(?:localhost|[\d.]{7,15}|[^/:@]*\.[a-z]{2,20}|[^/:@]+(?=:\d))(?::\d{1,5})?(?:\/|$)/i;
const MAX_BARE_ADDRESS_LENGTH = 2000;

/** Parses an address as HTTP clients do. Proxies are often written without a scheme. */
function parseAddress(rawText: string): URL | undefined {
  const text = rawText.trim();
  const hasScheme = /^(?:https?:|[a-z][a-z\d+]{1,20}:\/\/)/i.test(text.replace(/[\t\r\n]/g, ""));
  if (!hasScheme && !BARE_ADDRESS.test(text.slice(0, MAX_BARE_ADDRESS_LENGTH))) return undefined;
  const url = hasScheme ? text : `http://${text}`;
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed?.hostname ? parsed : undefined;
}

/** Parses a value that may list several addresses, such as `PIP_EXTRA_INDEX_URL` or uv's `name=URL`. */
export function parseAddressList(text: string): URL[] {
  // A password may contain a separator, so the value is split only before a scheme, and is also read as a whole.
  const items = new Set([text, ...text.split(/[\s,|=](?=https?:\/\/)/i)]);
  const urls = [...items].flatMap((item) => parseAddress(item) ?? []);
  return urls.filter(({ hostname }) => !/[,=]/.test(hostname));
}

/** Returns one redirect for each host in the values, apart from the usual ones. */
export function toRedirects(values: readonly string[]): SettingEffect[] | undefined {
  const hosts = new Set(values.flatMap(parseAddressList).map(({ hostname }) => hostname));
  const effects = [...hosts].flatMap((address): SettingEffect[] =>
    USUAL_HOSTS.has(address) ? [] : [{ kind: "redirect", address }],
  );
  return effects.length > 0 ? effects : undefined;
}
