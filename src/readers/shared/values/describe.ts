// Values as the one line that a person reads. Redaction comes later; what is never shown at all is left out here.

import type { Platform } from "../../../machine/machine.ts";
import { Table, type Value } from "../../../parsers/value.ts";

export const NOT_SHOWN = "[not shown]";
const NEVER_SHOWN = /^(?:env|environment|auth|oauth|.*headers)$/i;

/** Compact JSON, without the values of environments and headers. */
export function render(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  if (!(value instanceof Table)) return typeof value === "string" ? `"${value}"` : scalar(value);
  const pairs = [...value].map(
    ([key, inner]) => `"${key}": ${key.length < 40 && NEVER_SHOWN.test(key) ? NOT_SHOWN : render(inner)}`,
  );
  return `{${pairs.join(", ")}}`;
}

/** `"cwd": "docs"` */
export function renderField(name: string, value: Value): string {
  return render(Table.at(0).set(name, value)).slice(1, -1);
}

/**
 * A reader stores a field that it adds as `[its value, the file's own field of that name or null]`.
 * Gives the reader's value alone if the file has no such field, and anything else unchanged.
 */
export function unpaired(field: Value): Value {
  return Array.isArray(field) && field.length === 2 && field[1] === null ? (field[0] ?? null) : field;
}

function scalar(value: Exclude<Value, string | Value[] | Table>): string {
  return typeof value === "object" && value !== null ? value.text : String(value);
}

export function asText(value: Value): string {
  return typeof value === "string" ? value : render(value);
}

/** A command and its arguments, with quotes wherever an argument's edges would not show. */
export function commandLine(command: string, args: readonly string[]): string {
  const quoted = args.map((arg) => (arg !== "" && !/\s/.test(arg) ? arg : arg.includes('"') ? `'${arg}'` : `"${arg}"`));
  return [command, ...quoted].join(" ");
}

export const PLATFORM_KEYS: Readonly<Record<Platform, string>> = { linux: "linux", darwin: "osx", win32: "windows" };

export type Labelled = readonly [label: string, text: string];

/** To keep a line's making quick, a file gives no more than this many. */
export const MOST_ALTERNATIVES = 1000;

/** The first text that runs `here` as it is, and each different one after it under its label. */
export function withAlternatives(here: readonly Labelled[], elsewhere: readonly Labelled[] = []): string {
  const shown = [...here, ...elsewhere].filter(
    ([, text], index, all) => text !== "" && all.findIndex(([, other]) => other === text) === index,
  );
  const leads = here.some(([, text]) => text !== "");
  return shown.map(([label, text], index) => (index === 0 && leads ? text : `[${label}: ${text}]`)).join(" ");
}
