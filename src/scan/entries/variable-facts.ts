// Describes the variables that decide what an entry runs or where it connects. All other values stay hidden.

import { memo } from "../../memo.ts";
import type { Safe } from "../../model/safe.ts";
import { toList, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { listToolVariables } from "../../readers/api/variables.ts";
import { isHarmlessValue, isLoaderVariable } from "../../readers/shared/env/loader-variables.ts";
import { parseAddressList } from "../../readers/shared/values/addresses.ts";
import { listNamedValues } from "../../readers/shared/values/named-values.ts";
import { isAddressVariable } from "../../readers/shared/values/redirects.ts";
import { valueToText } from "../../readers/shared/values/render.ts";
import { REDACTED } from "../../redact/redact.ts";
import { rateSecretName } from "../../redact/rules/secret-names.ts";
import { prefixSafe, sliceSafe, toSafeText } from "../../redact/safe.ts";
import { findRunVariables, listReferences } from "./run-variables.ts";

type Variable = readonly [name: string, value: string];

function listVariables({ type, name, envValues, fields }: Finding): Variable[] {
  const toVariables = (variable: string, value: Value | undefined): Variable[] =>
    toList(value).map((item) => [variable, valueToText(item)]);
  // A variable that the analysis reports has no `envValues`, and only a digest in its fields.
  if (type === "env") return envValues ? toVariables(name ?? "", fields.get("value")) : [];
  return listNamedValues(fields).flatMap((item) => (item.kind === "env" ? toVariables(item.name, item.value) : []));
}

/** An everyday value such as `EDITOR=vim` counts only if the variable is the entry itself. */
function loadsCode({ type, file: { context } }: Finding, [name, value]: Variable): boolean {
  const upperName = name.toUpperCase();
  return (
    (isLoaderVariable(context, name) && (type === "env" || !isHarmlessValue(upperName, value))) ||
    listToolVariables(context.tools).some(({ run }) => run?.test(upperName))
  );
}

/** Returns the variables that the line runs or refers to, also through the value of a variable that it runs. */
function findUses(line: string, variables: readonly Variable[]): { run: Set<string>; referenced: Set<string> } {
  const valuesByName = new Map<string, Set<string>>();
  for (const [name, value] of variables) memo(valuesByName, name.toUpperCase(), () => new Set()).add(value);
  const uses = { run: new Set<string>(), referenced: new Set<string>() };
  const commands = new Set([line]);
  for (const command of commands) {
    if (!/[$%!{(]/.test(command)) continue;
    for (const name of listReferences(command)) uses.referenced.add(name);
    for (const name of findRunVariables(command)) {
      if (!uses.run.has(name)) for (const value of valuesByName.get(name) ?? []) commands.add(value);
      uses.run.add(name);
    }
  }
  return uses;
}

/** Redaction never hides a command's first word, so a lone word that is not a path is redacted as an argument. */
function redactValue(value: string, isNamedLikeSecret: boolean): Safe {
  if (/[\s|;&`]|^[.~/$]/.test(value)) return toSafeText(value, Number.POSITIVE_INFINITY);
  if (isNamedLikeSecret) return toSafeText(REDACTED);
  return sliceSafe(toSafeText(`x ${value}`, Number.POSITIVE_INFINITY), 2);
}

/** Lists the hosts in a value. What looks like a port before a later `@` may be the start of a password. */
function listHosts(value: string): string[] {
  return parseAddressList(value).map(({ host, hostname, pathname, search, hash }) =>
    (pathname + search + hash).includes("@") ? hostname : host,
  );
}

/** Returns one sentence for each variable that is run or loads code, and then for each that holds an address. */
export function describeVariables(finding: Finding): Safe[] {
  const variables = listVariables(finding);
  if (variables.length === 0) return [];
  const { context } = finding.file;
  const { run, referenced } = findUses(finding.text, variables);
  const [commands, loaders, addresses]: [Safe[], Safe[], Safe[]] = [[], [], []];
  for (const variable of variables) {
    const [name, value] = variable;
    const label = (verb: string): string => `${toSafeText(name, undefined, "path")} ${verb} `;
    const isLoader = loadsCode(finding, variable);
    const isRun = run.has(name.toUpperCase());
    if (value.trim() === "") continue;
    if (isRun || isLoader) {
      const shownValue = redactValue(value, !isLoader && rateSecretName(name) !== undefined);
      (isRun ? commands : loaders).push(prefixSafe(label("is:"), shownValue));
    } else if (isAddressVariable(context, name) || (referenced.has(name.toUpperCase()) && /^https?:/i.test(value))) {
      const hosts = [...new Set(listHosts(value))].join(", ");
      if (hosts) addresses.push(prefixSafe(label("points to"), toSafeText(hosts, Number.POSITIVE_INFINITY, "path")));
    }
  }
  return [...new Set([...commands, ...loaders, ...addresses])];
}
