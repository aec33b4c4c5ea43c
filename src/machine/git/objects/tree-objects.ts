// Parses git's tree objects into folders. Each object is read once, however many revisions or paths share it. So a few
// objects that expand to millions of paths (a "git bomb") are rejected before any path is listed.
import { UserError } from "../../errors.ts";
import { MIB } from "../../machine.ts";
import { pathFromBytes } from "../../path-bytes.ts";
import { buildFolder, type TrackedPath, type TreeFolder } from "./revision-listing.ts";

const MAX_PATHS = 500_000;
const TOO_MANY_PATHS = `${MAX_PATHS / 1000},000 paths`;
const MAX_PATH_BYTES = 64 * MIB;
const MAX_TREE_DEPTH = 500;
export const MAX_TREE_BYTES = 64 * MIB;
/** Once the cache has more items than this, the trees of earlier revisions are dropped. */
const MAX_CACHED_ITEMS = 500_000;

/** Returns each object's bytes in order, with null for an object that is too large and undefined for a missing one. */
export type ReadTrees = (ids: readonly string[]) => (Buffer | null | undefined)[];

interface TreeItem {
  name: string;
  mode: string;
  id: string;
}

interface MeasuredFolder {
  folder: TreeFolder;
  paths: number;
  pathBytes: number;
  depth: number;
}

/** The advice that is printed when a partial clone lacks an object. */
export const FULL_CLONE_ADVICE =
  "clone without --filter or, in actions/checkout, remove the filter and sparse-checkout options";

const FOLDER_MODE = "040000";

/** Normalizes a file mode as git does. */
function normalizeMode(mode: number): string {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? "100755" : "100644";
  return type === 0o040000 ? FOLDER_MODE : type === 0o120000 ? "120000" : "160000";
}

function parseTreeObject(bytes: Buffer, treeId: string): TreeItem[] {
  const items: TreeItem[] = [];
  for (let at = 0; at < bytes.length; ) {
    const [space, zero] = [bytes.indexOf(0x20, at), bytes.indexOf(0, at)];
    const end = zero + 1 + treeId.length / 2;
    if (space === -1 || zero <= space + 1 || end > bytes.length) throw new UserError(`tree ${treeId} is corrupt`);
    const text = bytes.toString("utf8", space + 1, zero);
    items.push({
      name: text.includes("\ufffd") ? pathFromBytes(bytes.subarray(space + 1, zero)) : text,
      mode: normalizeMode(Number.parseInt(bytes.toString("latin1", at, space), 8)),
      id: bytes.toString("hex", zero + 1, end),
    });
    at = end;
  }
  return items;
}

function createLimitError(limit: string): UserError {
  return new UserError(`the revision's tree is too large to read: it has more than ${limit}`);
}

function* listFiles({ files, folders }: TreeFolder, prefix: string): Iterable<TrackedPath> {
  for (const [name, file] of files) yield [prefix + name, file];
  for (const [name, child] of folders) yield* listFiles(child, `${prefix}${name}/`);
}

export class TreeCache {
  private readonly read: ReadTrees;
  private readonly cache = new Map<string, MeasuredFolder>();
  private cachedItems = 0;

  constructor(read: ReadTrees) {
    this.read = read;
  }

  getFolder(id: string): TreeFolder {
    if (this.cachedItems > MAX_CACHED_ITEMS) {
      this.cache.clear();
      this.cachedItems = 0;
    }
    // Read a whole level of the tree at once, since each round trip to git costs as much as parsing a tree.
    const parsed = new Map<string, TreeItem[]>();
    let count = 0;
    for (let ids = this.cache.has(id) ? [] : [id]; ids.length > 0; ) {
      const next = new Set<string>();
      for (const [at, bytes] of this.read(ids).entries()) {
        const treeId = ids[at] ?? "";
        if (bytes === null) throw createLimitError(`${MAX_TREE_BYTES / MIB} MiB of names at one level`);
        if (!bytes)
          throw new UserError(`tree ${treeId} is not in this clone, and nothing is ever fetched; ${FULL_CLONE_ADVICE}`);
        const items = parseTreeObject(bytes, treeId);
        parsed.set(treeId, items);
        count += items.length;
        if (count > MAX_PATHS) throw createLimitError(TOO_MANY_PATHS);
        for (const item of items) if (item.mode === FOLDER_MODE) next.add(item.id);
      }
      ids = [...next].filter((childId) => !this.cache.has(childId) && !parsed.has(childId));
    }
    this.cachedItems += count;
    return this.measure(id, parsed, 0).folder;
  }

  /** Builds a folder from parsed trees, and throws if its fully expanded size exceeds a limit. */
  private measure(id: string, parsed: Map<string, TreeItem[]>, parentDepth: number): MeasuredFolder {
    const cached = this.cache.get(id);
    if (parentDepth + (cached?.depth ?? 0) > MAX_TREE_DEPTH)
      throw createLimitError(`${MAX_TREE_DEPTH} levels of folders`);
    if (cached) return cached;
    const items = parsed.get(id) ?? [];
    const measured: MeasuredFolder = {
      folder: { files: new Map(), folders: new Map() },
      paths: 0,
      pathBytes: 0,
      depth: 0,
    };
    const children = items.map((item) =>
      item.mode === FOLDER_MODE ? this.measure(item.id, parsed, parentDepth + 1) : undefined,
    );
    const { files, folders } = measured.folder;
    for (const [at, { name, mode, id: objectId }] of items.entries()) {
      const { folder, paths = 0, pathBytes = 0, depth = 0 } = children[at] ?? {};
      measured.paths += 1 + paths;
      measured.pathBytes += pathBytes + (1 + paths) * (name.length + 1);
      measured.depth = Math.max(measured.depth, depth + 1);
      if (!folder) files.set(name, { mode, id: objectId, onDisk: false });
      // A checkout creates no folder for a tree that contains no file.
      else if (folder.files.size + folder.folders.size > 0) folders.set(name, folder);
    }
    if (measured.paths > MAX_PATHS) throw createLimitError(TOO_MANY_PATHS);
    if (measured.pathBytes > MAX_PATH_BYTES) throw createLimitError(`${MAX_PATH_BYTES / MIB} MiB of paths`);
    // A crafted tree can repeat a name or have a slash in one. Rebuild from the full paths, as a checkout would.
    if (new Set(items.map(({ name }) => name)).size < items.length || items.some(({ name }) => name.includes("/")))
      measured.folder = buildFolder(
        items.flatMap(({ name, mode, id: objectId }, at): TrackedPath[] => {
          const folder = children[at]?.folder;
          return folder ? [...listFiles(folder, `${name}/`)] : [[name, { mode, id: objectId, onDisk: false }]];
        }),
      );
    this.cache.set(id, measured);
    return measured;
  }
}
