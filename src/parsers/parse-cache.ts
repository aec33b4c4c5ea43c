// Caches parse results for one run, by the digest of the parsed text. Copies of a file, and revisions in which a file
// is unchanged, are then parsed only once.
import { memo } from "../memo.ts";

/** The cache is emptied once it covers more source text than this, which bounds its memory. */
const MAX_CACHED_BYTES = 48 * 1024 * 1024;

export class ParseCache {
  private byKind = new Map<unknown, Map<string, unknown>>();
  /** The results from before the last `dropUnused`. A result that is requested again is copied back to `byKind`. */
  private previous = new Map<unknown, Map<string, unknown>>();
  private bytes = 0;

  /** `kind` identifies the way of parsing, and so the result's type. The result is shared and must not be modified. */
  get<T>(kind: unknown, { sha256, size }: { sha256: string; size: number }, parse: () => T): T {
    const cached = this.byKind.get(kind)?.get(sha256);
    if (cached !== undefined) return cached as T;
    const parsed = (this.previous.get(kind)?.get(sha256) as T | undefined) ?? parse();
    this.bytes += size;
    if (this.bytes > MAX_CACHED_BYTES) {
      this.byKind.clear();
      this.bytes = size;
    }
    memo(this.byKind, kind, () => new Map()).set(sha256, parsed);
    return parsed;
  }

  /** Drops the results that have not been requested since the last call. `watch` calls this after each scan. */
  dropUnused(): void {
    this.previous = this.byKind;
    this.byKind = new Map();
    this.bytes = 0;
  }
}
