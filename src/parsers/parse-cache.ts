// What has been parsed in one run, by the digest of its text. Copies of a file, and the revisions of a repository in
// which it is the same, then cost one parse.
import { memo } from "../memo.ts";

/** Past this much parsed text the cache starts again, which bounds its memory. */
const MOST_BYTES = 48 * 1024 * 1024;

export class ParseCache {
  private byKind = new Map<unknown, Map<string, unknown>>();
  /** The entries from before the last `dropUnused`. One that is asked for again is copied back to `byKind`. */
  private previous = new Map<unknown, Map<string, unknown>>();
  private bytes = 0;

  /** `kind` tells one way of parsing from another, and decides the type of the result. The result must not be changed. */
  get<T>(kind: unknown, { sha256, size }: { sha256: string; size: number }, parse: () => T): T {
    const known = this.byKind.get(kind)?.get(sha256);
    if (known !== undefined) return known as T;
    const parsed = (this.previous.get(kind)?.get(sha256) as T | undefined) ?? parse();
    this.bytes += size;
    if (this.bytes > MOST_BYTES) {
      this.byKind.clear();
      this.bytes = size;
    }
    memo(this.byKind, kind, () => new Map()).set(sha256, parsed);
    return parsed;
  }

  /** Forgets what has not been asked for since the last call. `watch` calls it after each scan. */
  dropUnused(): void {
    this.previous = this.byKind;
    this.byKind = new Map();
    this.bytes = 0;
  }
}
