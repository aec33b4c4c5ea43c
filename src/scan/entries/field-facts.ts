// Describes the hashed fields that an entry's line leaves out, such as its `cwd`, `shell` or `envFile`.
import type { Safe } from "../../model/safe.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { NOT_SHOWN, renderField, unwrapAddedField } from "../../readers/shared/values/render.ts";
import { prefixSafe, toSafeText } from "../../redact/safe.ts";

/** Starts each fact about a field, as in `with "cwd": "docs"`. */
export const FIELD_FACT_PREFIX = "with ";

/** Fields that hold a path. They are redacted as paths, so that a random-looking folder name stays visible. */
const PATH_FIELDS = ["cwd", "working_directory", "root", "envFile"];
/** These fields are described first, so that padding an entry with others cannot push them past the limit on facts. */
const FIRST_FIELDS = [...PATH_FIELDS, "shell"];

/** Returns one function for each field, which builds its sentence. */
export function describeFields({ otherFields }: Finding): (() => Safe)[] {
  if (!otherFields) return [];
  const isFirst = (name: string): number => Number(FIRST_FIELDS.includes(name));
  return [...otherFields]
    .filter(([name]) => !renderField(name, null).endsWith(NOT_SHOWN))
    .sort(([a], [b]) => isFirst(b) - isFirst(a))
    .map(([name, value]) => () => {
      const text = renderField(name, unwrapAddedField(value));
      const kind = PATH_FIELDS.includes(name) ? "path" : "command";
      return prefixSafe(FIELD_FACT_PREFIX, toSafeText(text, Number.POSITIVE_INFINITY, kind));
    });
}
