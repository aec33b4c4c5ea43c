import { canonical } from "../../../parsers/canonical.ts";
import { listOf, Table, type Value } from "../../../parsers/value.ts";
import type { ReadContext } from "../../api/read-context.ts";
import { asText } from "./describe.ts";

/** Those that the fields refer to, under a key whose values are not shown. */
export function optionsIn({ options }: ReadContext, fields: Table): Table | undefined {
  if (!options?.size) return undefined;
  const text = canonical(fields);
  const env = options.without((mark) => !text.includes(canonical(mark).slice(1, -1)));
  return env.size > 0 ? Table.of({ env }) : undefined;
}

/** Whether the fields hold a value from another file. What stands for a variable is only its name. */
export function isFilledIn(context: ReadContext, fields: Table): boolean {
  const values = optionsIn(context, fields)?.table("env")?.values() ?? [];
  return [...values].some((value) => typeof value !== "string" || !/^(?:\$\{\w+\})?$/.test(value));
}

export function filledText({ options }: ReadContext, written: string): string {
  const fill = (text: string, [mark, value]: [string, Value]): string =>
    text.replaceAll(mark, () => listOf(value).map(asText).join(" ")).slice(0, written.length + LONGEST_FILLING);
  return [...(options ?? [])].reduce(fill, written);
}

/** Options that refer to each other could otherwise grow without end. */
const LONGEST_FILLING = 100_000;

/** The fields as the tool runs them. */
export function withOptionsFilled(context: ReadContext, fields: Table): Table {
  return context.options?.size ? withTexts(fields, (text) => filledText(context, text)) : fields;
}

/** A copy in which each text, at any depth, is as `change` gives it. Keys stay, and so do their positions. */
export function withTexts(value: Table, change: (text: string) => string): Table;
export function withTexts(value: Value, change: (text: string) => string): Value;
export function withTexts(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => withTexts(item, change));
  if (!(value instanceof Table)) return value;
  const copy = value.copy();
  for (const [key, inner] of value) copy.set(key, withTexts(inner, change));
  return copy;
}
