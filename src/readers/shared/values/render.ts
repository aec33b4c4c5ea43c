// Renders settings values as one line of text. The values of environments, headers and auth settings are left out
// here. All other secrets are still in the text, and are redacted later.

import type { Platform } from "../../../machine/machine.ts";
import { Table, type Value } from "../../../parsers/common/value.ts";

/**
 * Every line that leaves out a value contains these words. An entry whose line has them gets masked digests, so that
 * nobody can test guesses at the value.
 */
export const NOT_SHOWN_WORDS = "not shown";
export const NOT_SHOWN = `[${NOT_SHOWN_WORDS}]`;
const HIDDEN_KEYS = /^(?:env|environment|auth|oauth|.*headers)$/i;

/** Renders a value like single-line JSON, with `[not shown]` for environments, headers and auth settings. */
export function renderValue(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(renderValue).join(", ")}]`;
  if (!(value instanceof Table)) return typeof value === "string" ? `"${value}"` : renderScalar(value);
  const pairs = [...value].map(
    ([key, inner]) => `"${key}": ${key.length < 40 && HIDDEN_KEYS.test(key) ? NOT_SHOWN : renderValue(inner)}`,
  );
  return `{${pairs.join(", ")}}`;
}

/** Renders one key and its value, as in `"cwd": "docs"`. */
export function renderField(name: string, value: Value): string {
  return renderValue(Table.at(0).set(name, value)).slice(1, -1);
}

/**
 * When a reader adds a field such as `group` to a finding, it stores the pair `[added value, the file's own value]`, so
 * that neither masks the other. This returns just the added value if the second is null, and anything else unchanged.
 */
export function unwrapAddedField(field: Value): Value {
  return Array.isArray(field) && field.length === 2 && field[1] === null ? (field[0] ?? null) : field;
}

function renderScalar(value: Exclude<Value, string | Value[] | Table>): string {
  return typeof value === "object" && value !== null ? value.text : String(value);
}

/** Returns a string as it is, and renders any other value. */
export function valueToText(value: Value): string {
  return typeof value === "string" ? value : renderValue(value);
}

/** Joins a command and its arguments for display. Arguments that are empty or contain white space are quoted. */
export function formatCommandLine(command: string, args: readonly string[]): string {
  const quoted = args.map((arg) => (arg !== "" && !/\s/.test(arg) ? arg : arg.includes('"') ? `'${arg}'` : `"${arg}"`));
  return [command, ...quoted].join(" ");
}

/** The keys under which settings files hold the variant of a command for each platform. */
export const PLATFORM_KEYS: Readonly<Record<Platform, string>> = { linux: "linux", darwin: "osx", win32: "windows" };

export type LabelledText = readonly [label: string, text: string];

/** The most alternatives that a caller should pass to `formatAlternatives`, which takes quadratic time. */
export const MAX_ALTERNATIVES = 1000;

/**
 * Formats the variants of a command as one line, such as `make [windows: nmake]`. The first non-empty text in `active`
 * is what runs here, and has no label. Every other distinct text follows with its label.
 */
export function formatAlternatives(active: readonly LabelledText[], inactive: readonly LabelledText[] = []): string {
  const shown = [...active, ...inactive].filter(
    ([, text], index, all) => text !== "" && all.findIndex(([, other]) => other === text) === index,
  );
  const hasActive = active.some(([, text]) => text !== "");
  return shown.map(([label, text], index) => (index === 0 && hasActive ? text : `[${label}: ${text}]`)).join(" ");
}
