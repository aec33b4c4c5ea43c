// Handles placeholders that a tool replaces with values from other files, such as `${user_config.port}` in a Claude
// Code plugin. The placeholders and their values are in `ReadContext.substitutions`.

import { toCanonicalText } from "../../../parsers/common/canonical.ts";
import { Table, toList, type Value } from "../../../parsers/common/value.ts";
import type { ReadContext } from "../../api/read-context.ts";
import { valueToText } from "./render.ts";

/** Returns the substitutions that `fields` use, for hashing. They are put under `env`, whose values are never shown. */
export function findUsedSubstitutions({ substitutions }: ReadContext, fields: Table): Table | undefined {
  if (!substitutions?.size) return undefined;
  const text = toCanonicalText(fields);
  const env = substitutions.without((placeholder) => !text.includes(toCanonicalText(placeholder).slice(1, -1)));
  return env.size > 0 ? Table.of({ env }) : undefined;
}

/** Tests whether `fields` use a value from another file. An empty value or a plain `${NAME}` does not count. */
export function usesSubstitutedValue(context: ReadContext, fields: Table): boolean {
  const values = findUsedSubstitutions(context, fields)?.table("env")?.values() ?? [];
  return [...values].some((value) => typeof value !== "string" || !/^(?:\$\{\w+\})?$/.test(value));
}

/** Replaces each placeholder in the text with its value. */
export function substituteText({ substitutions }: ReadContext, template: string): string {
  const substitute = (text: string, [placeholder, value]: [string, Value]): string =>
    text
      .replaceAll(placeholder, () => toList(value).map(valueToText).join(" "))
      .slice(0, template.length + MAX_SUBSTITUTED_LENGTH);
  return [...(substitutions ?? [])].reduce(substitute, template);
}

/** Limits how much a text may grow, because placeholders that refer to each other could multiply its length. */
const MAX_SUBSTITUTED_LENGTH = 100_000;

/** Returns the fields as the tool runs them, with all placeholders replaced. */
export function substituteFields(context: ReadContext, fields: Table): Table {
  return context.substitutions?.size ? mapStrings(fields, (text) => substituteText(context, text)) : fields;
}

/** Copies a value, applying `transform` to each string at any depth. Keys and their offsets are kept. */
export function mapStrings(value: Table, transform: (text: string) => string): Table;
export function mapStrings(value: Value, transform: (text: string) => string): Value;
export function mapStrings(value: Value, transform: (text: string) => string): Value {
  if (typeof value === "string") return transform(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, transform));
  if (!(value instanceof Table)) return value;
  const copy = value.copy();
  for (const [key, inner] of value) copy.set(key, mapStrings(inner, transform));
  return copy;
}
