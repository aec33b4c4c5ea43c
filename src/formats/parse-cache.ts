// What has been parsed in one run, by the digest of its text. Copies of a file, and the revisions of a repository in
// which it is the same, then cost one parse.
import { memo } from "../memo.ts";

/** Past this much parsed text the cache starts again, which bounds its memory. */
const MOST_BYTES = 48 * 1024 * 1024;

export class ParseCache {
  private byKind = new Map<unknown, Map<string, unknown>>();
  /** What was in use at the last `dropUnused`. */
  private older = new Map<unknown, Map<string, unknown>>();
  private bytes = 0;

  /** `kind` tells one way of parsing from another, and decides the type of the result. The result must not be changed. */
  get<T>(kind: unknown, { sha256, size }: { sha256: string; size: number }, parse: () => T): T {
    const known = this.byKind.get(kind)?.get(sha256);
    if (known !== undefined) return known as T;
    const parsed = (this.older.get(kind)?.get(sha256) as T | undefined) ?? parse();
    this.bytes += size;
    if (this.bytes > MOST_BYTES) {
      this.byKind.clear();
      this.bytes = size;
    }
    memo(this.byKind, kind, () => new Map()).set(sha256, parsed);
    return parsed;
  }

  /** Forgets what has not been asked for since the last call. A run that never ends calls it after each scan. */
  dropUnused(): void {
    [this.older, this.byKind, this.bytes] = [this.byKind, new Map(), 0];
  }
}
