// Extracts what an entry shows besides its line: facts about what runs, and the variables and headers that it sets.

import { isEncodedCommandOption } from "../../analysis/tables/known-programs.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import { type NamedDigest, VALUE_DIGEST_LENGTH } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import type { Value } from "../../parsers/common/value.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { listNamedValues } from "../../readers/shared/values/named-values.ts";
import { abridge } from "../../redact/abridge.ts";
import { prefixSafe, toSafeText } from "../../redact/safe.ts";
import { findUrls } from "../../redact/text/command-targets.ts";
import { describeFields } from "./field-facts.ts";
import { describeVariables } from "./variable-facts.ts";

const MAX_FACT_LENGTH = 1000;
const MAX_FACTS = 20;

/**
 * Matches PowerShell's `-EncodedCommand BASE64`. PowerShell accepts any prefix of the option's name, such as `-enc`.
 * The groups are the option, its value (one word, however it is quoted), and the start of any expansion after it.
 */
const ENCODED_COMMAND =
  /\s["']?(?:--?|\/|[\u2013-\u2015])(e[a-z]{0,13})["']?\s+((?:[A-Za-z\d+/=^\\]+|"[A-Za-z\d+/=\s]*"|'[A-Za-z\d+/=\s]*'){1,10000})(["']?[$%`])?/gi;

/** Decodes each `-EncodedCommand` in the text, including those inside a decoded command. */
function decodePowerShellCommands(text: string): string[] {
  if (!/pwsh|powershell/i.test(text)) return [];
  return [...text.matchAll(ENCODED_COMMAND)].flatMap(([, option = "", encoded = "", expansion]) => {
    if (!isEncodedCommandOption(`-${option.toLowerCase()}`)) return [];
    const decoded = Buffer.from(encoded.replace(/[^A-Za-z\d+/]/g, ""), "base64").toString("utf16le");
    return [expansion ? `${decoded} [and more, which is computed]` : decoded, ...decodePowerShellCommands(decoded)];
  });
}

/** Returns the real hosts of URLs that appear to have another, as in `https://github.com@example.invalid/`. */
function findDisguisedHosts(text: string): string[] {
  if (!text.includes("@")) return [];
  return findUrls(text).flatMap(({ userInfo, hosts: [host], pathStart, scheme }) => {
    const name = userInfo ? text.slice(userInfo.start, userInfo.end).split(":", 1)[0] : "";
    const isDisguised = userInfo
      ? /\.[a-z]{2,20}$/i.test(name ?? "")
      : /^(?:\\|[?#][^\s/=]{0,100})@/.test(text.slice(pathStart, pathStart + 103));
    return host && isDisguised && /http|ws/.test(scheme) ? [text.slice(host.start, host.end)] : [];
  });
}

/**
 * Returns the entry's facts, redacted: decoded PowerShell commands, the reader's own facts, disguised hosts, and the
 * variables and fields that decide what runs. Each of the last two has its own limit, so neither can hide the other.
 */
export function buildFacts(finding: Finding): Safe[] | undefined {
  const { text, facts = [], otherFields } = finding;
  const variables = describeVariables(finding);
  if (facts.length + variables.length === 0 && !otherFields && !/@|pwsh|powershell/i.test(text)) return undefined;
  const decoded = [text, ...facts].flatMap(decodePowerShellCommands);
  const hosts = new Set(findDisguisedHosts(text));
  // The command is redacted without its label, because redaction takes the first word for the program's name.
  const labelCommand = (label: string, command: string): Safe =>
    prefixSafe(label, toSafeText(command, Number.POSITIVE_INFINITY));
  const allFacts = [
    ...buildUpToLimit([
      ...decoded.map((command) => () => labelCommand("-EncodedCommand is: ", command)),
      ...facts.map((fact) => () => toSafeText(fact, Number.POSITIVE_INFINITY)),
      ...[...hosts].map((host) => () => toSafeText(`the address's real host is ${host}`, MAX_FACT_LENGTH, "path")),
    ]),
    ...buildUpToLimit(describeFields(finding)),
    ...buildUpToLimit(variables.map((fact) => () => fact)),
  ];
  return allFacts.length > 0 ? allFacts : undefined;
}

function buildUpToLimit(lazyFacts: readonly (() => Safe)[]): Safe[] {
  const more = lazyFacts.length > MAX_FACTS ? [toSafeText(`and ${lazyFacts.length - MAX_FACTS} more such facts`)] : [];
  return [...lazyFacts.slice(0, MAX_FACTS).map((build) => abridge(build(), MAX_FACT_LENGTH)), ...more];
}

/** Returns the environment variables and headers that the finding's fields set, each with a digest of its values. */
export function collectEnvAndHeaders({ fields }: Finding): NamedDigest[] | undefined {
  const namedValues = listNamedValues(fields);
  if (namedValues.length === 0) return undefined;
  const valuesByName = new Map<string, Value[]>();
  for (const { kind, name, value, path } of namedValues)
    memo(valuesByName, `${kind} ${name}`, () => []).push(path, value);
  return [...valuesByName].map(([name, values]) => ({
    name: toSafeText(name, undefined, "path"),
    digest: sha256(toCanonicalText([name, values])).slice(0, VALUE_DIGEST_LENGTH),
  }));
}
