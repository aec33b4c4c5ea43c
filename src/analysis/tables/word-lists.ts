// Helpers for writing a table as space-separated names.

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.split(" ").filter(Boolean));
}

/** Builds a map from rows whose keys list several names: `{ "sh bash": row }` maps both `sh` and `bash` to `row`. */
export function mapByName<T>(rows: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(rows).flatMap(([names, row]) => names.split(" ").map((name): [string, T] => [name, row])),
  );
}
