// Finds the environment variables and HTTP headers that a hook, task or server sets.
import { Table, type Value } from "../../../parsers/common/value.ts";

export interface NamedValue {
  kind: "env" | "header";
  name: string;
  value: Value;
  /** The keys that lead to the table which has the value, such as `/options/env`. */
  path: string;
}

/** Lists the variables and headers in a finding's fields, however deeply they are nested. */
export function listNamedValues(fields: Table): NamedValue[] {
  const found: NamedValue[] = [];
  if (!fields.hasAny((key) => typeof fields.get(key) === "object")) return found;
  const search = (value: Value, key: string | number, path: string): void => {
    if (typeof value !== "object" || !(Array.isArray(value) || value instanceof Table)) return;
    const kind =
      key === "env" || key === "environment" ? "env" : /^\w{0,20}headers$/i.test(`${key}`) ? "header" : undefined;
    value.forEach((child: Value, name: string | number) => {
      if (!kind || Array.isArray(value)) search(child, name, `${path.slice(-200)}/${key}`);
      else found.push({ kind, name: `${name}`, value: child, path: `${path}/${key}` });
    });
  };
  search(fields, "", "");
  return found;
}
