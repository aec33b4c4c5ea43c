// Blobs by id. Starting git costs far more than reading a small blob, so those likely to be wanted come along.
import { Stop } from "../errors.ts";
import { type Failure, MIB, tooLarge } from "../machine.ts";
import { git } from "./run.ts";

const LARGEST_EXTRA = MIB;
const LARGEST_BATCH = 64 * MIB;

export class Blobs {
  private readonly top: string;
  private readonly loaded = new Map<string, Buffer>();
  private readonly expected = new Set<string>();

  constructor(top: string) {
    this.top = top;
  }

  /** Loads these too, if they are small, the next time that git is started for a blob. */
  expect(ids: Iterable<string>): void {
    for (const id of ids) if (!this.loaded.has(id)) this.expected.add(id);
  }

  has(id: string): boolean {
    return this.loaded.has(id);
  }

  read(id: string, limit: number, path: string): Buffer | Failure {
    const size = this.loaded.get(id)?.length ?? this.load(id, limit) ?? this.load(id, limit);
    if (size !== undefined && size > limit) return { cause: tooLarge(limit), fingerprint: id };
    const bytes = this.loaded.get(id);
    if (bytes) return bytes;
    throw new Stop(
      `the contents of ${path} are not in this clone, and diff never fetches; in a partial clone, fetch without --filter`,
    );
  }

  /** Gives the blob's size. One absent extra can fail a whole batch, so the caller tries again without them. */
  private load(id: string, limit: number): number | undefined {
    const asked = [...new Set([id, ...this.expected])];
    this.expected.clear();
    const lines = git(this.top, "cat-file", ["--batch-check", "--buffer"], `${asked.join("\n")}\n`)
      .stdout.toString()
      .split("\n");
    const sizes = new Map(
      lines
        .map((line) => line.split(" "))
        .flatMap(([blob = "", type, size]) => (type === "blob" ? [[blob, Number(size)]] : [])),
    );
    let room = LARGEST_BATCH;
    const wanted = [...sizes].filter(([blob, size]) => {
      if (blob === id) return size <= limit;
      if (size <= LARGEST_EXTRA) room -= size;
      return size <= LARGEST_EXTRA && room > 0;
    });
    if (wanted.length === 0) return sizes.get(id);
    const { ok, stdout } = git(
      this.top,
      "cat-file",
      ["--batch", "--buffer"],
      wanted.map(([blob]) => `${blob}\n`).join(""),
    );
    if (!ok) return undefined;
    let at = 0;
    for (const [blob, size] of wanted) {
      const start = stdout.indexOf("\n", at) + 1;
      this.loaded.set(blob, stdout.subarray(start, start + size));
      at = start + size + 1;
    }
    return sizes.get(id);
  }
}
