// Parses git's tree objects into folders. Each object is read once, however many revisions or paths share it. So a few
// objects that expand to millions of paths (a "git bomb") are rejected before any path is listed.
import { UserError } from "../errors.ts";
import { MIB } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { type Folder, folderWith, type TrackedPath } from "./listing.ts";

const MOST_PATHS = 500_000;
const TOO_MANY_PATHS = `${MOST_PATHS / 1000},000 paths`;
const MOST_PATH_BYTES = 64 * MIB;
const DEEPEST = 500;
export const LARGEST_TREE = 64 * MIB;
/** Once the cache has more items than this, the trees of earlier revisions are dropped. */
const MOST_KEPT = 500_000;

/** Returns each object's bytes in order, with null for an object that is too large and undefined for a missing one. */
export type ReadTrees = (ids: readonly string[]) => (Buffer | null | undefined)[];

interface Item {
  name: string;
  mode: string;
  id: string;
}

interface Measured {
  folder: Folder;
  paths: number;
  pathBytes: number;
  depth: number;
}

/** The advice that is printed when a partial clone lacks an object. */
export const FETCH_ALL =
  "clone without --filter or, in actions/checkout, remove the filter and sparse-checkout options";

const FOLDER = "040000";

/** Normalizes a file mode as git does. */
function usualMode(mode: number): string {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? "100755" : "100644";
  return type === 0o040000 ? FOLDER : type === 0o120000 ? "120000" : "160000";
}

function itemsIn(bytes: Buffer, treeId: string): Item[] {
  const items: Item[] = [];
  for (let at = 0; at < bytes.length; ) {
    const [space, zero] = [bytes.indexOf(0x20, at), bytes.indexOf(0, at)];
    const end = zero + 1 + treeId.length / 2;
    if (space === -1 || zero <= space + 1 || end > bytes.length) throw new UserError(`tree ${treeId} is damaged`);
    const text = bytes.toString("utf8", space + 1, zero);
    items.push({
      name: text.includes("\ufffd") ? pathFromBytes(bytes.subarray(space + 1, zero)) : text,
      mode: usualMode(Number.parseInt(bytes.toString("latin1", at, space), 8)),
      id: bytes.toString("hex", zero + 1, end),
    });
    at = end;
  }
  return items;
}

function tooLarge(limit: string): UserError {
  return new UserError(`its tree has more than ${limit}, which is the limit`);
}

function* filesIn({ files, folders }: Folder, prefix: string): Iterable<TrackedPath> {
  for (const [name, file] of files) yield [prefix + name, file];
  for (const [name, inner] of folders) yield* filesIn(inner, `${prefix}${name}/`);
}

export class Trees {
  private readonly read: ReadTrees;
  private readonly known = new Map<string, Measured>();
  private kept = 0;

  constructor(read: ReadTrees) {
    this.read = read;
  }

  folderOf(id: string): Folder {
    if (this.kept > MOST_KEPT) {
      this.known.clear();
      this.kept = 0;
    }
    // Read a whole level of the tree at once, since each round trip to git costs as much as parsing a tree.
    const fresh = new Map<string, Item[]>();
    let count = 0;
    for (let ids = this.known.has(id) ? [] : [id]; ids.length > 0; ) {
      const next = new Set<string>();
      for (const [at, bytes] of this.read(ids).entries()) {
        const own = ids[at] ?? "";
        if (bytes === null) throw tooLarge(`${LARGEST_TREE / MIB} MiB of names at one level`);
        if (!bytes) throw new UserError(`tree ${own} is not in this clone, and nothing is ever fetched; ${FETCH_ALL}`);
        const items = itemsIn(bytes, own);
        fresh.set(own, items);
        count += items.length;
        if (count > MOST_PATHS) throw tooLarge(TOO_MANY_PATHS);
        for (const item of items) if (item.mode === FOLDER) next.add(item.id);
      }
      ids = [...next].filter((one) => !this.known.has(one) && !fresh.has(one));
    }
    this.kept += count;
    return this.measure(id, fresh, 0).folder;
  }

  /** Builds a folder from parsed trees, and throws if its fully expanded size exceeds a limit. */
  private measure(id: string, fresh: Map<string, Item[]>, above: number): Measured {
    const known = this.known.get(id);
    if (above + (known?.depth ?? 0) > DEEPEST) throw tooLarge(`${DEEPEST} levels of folders`);
    if (known) return known;
    const items = fresh.get(id) ?? [];
    const measured: Measured = { folder: { files: new Map(), folders: new Map() }, paths: 0, pathBytes: 0, depth: 0 };
    const inner = items.map((item) => (item.mode === FOLDER ? this.measure(item.id, fresh, above + 1) : undefined));
    const { files, folders } = measured.folder;
    for (const [at, { name, mode, id: own }] of items.entries()) {
      const { folder, paths = 0, pathBytes = 0, depth = 0 } = inner[at] ?? {};
      measured.paths += 1 + paths;
      measured.pathBytes += pathBytes + (1 + paths) * (name.length + 1);
      measured.depth = Math.max(measured.depth, depth + 1);
      if (!folder) files.set(name, { mode, id: own, onDisk: false });
      // A checkout creates no folder for a tree that contains no file.
      else if (folder.files.size + folder.folders.size > 0) folders.set(name, folder);
    }
    if (measured.paths > MOST_PATHS) throw tooLarge(TOO_MANY_PATHS);
    if (measured.pathBytes > MOST_PATH_BYTES) throw tooLarge(`${MOST_PATH_BYTES / MIB} MiB of paths`);
    // A crafted tree can repeat a name or have a slash in one. Rebuild from the full paths, as a checkout would.
    if (new Set(items.map(({ name }) => name)).size < items.length || items.some(({ name }) => name.includes("/")))
      measured.folder = folderWith(
        items.flatMap(({ name, mode, id: own }, at): TrackedPath[] => {
          const folder = inner[at]?.folder;
          return folder ? [...filesIn(folder, `${name}/`)] : [[name, { mode, id: own, onDisk: false }]];
        }),
      );
    this.known.set(id, measured);
    return measured;
  }
}
