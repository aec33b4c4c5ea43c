// Presents a git tree as a `Machine`, so that a revision can be scanned like a folder. Nothing exists outside the tree.
// The other files in this folder supply the tree's contents: see tree-reader.ts and submodules.ts.
import { memo } from "../../memo.ts";
import { followLinks, type Step } from "../links.ts";
import { type Failure, type Files, isFailure, type Machine, type Platform } from "../machine.ts";
import { basename, dirname, join, locate, relativeIfInside } from "../paths.ts";
import { pathIn } from "./listing.ts";
import type { Stored, Tree } from "./tree.ts";

/** These virtual paths contain a control character, so that a path in a settings file or link does not match them. */
const ROOT = "/\x02repository";
const HOME = "/\x02home";

export interface TreeMachine extends Machine {
  root: string;
  findByName(wanted: RegExp): string[];
  /** Follows links, and returns how git stores the file that the path leads to. */
  stored(path: string): Stored | undefined;
}

export function treeMachine(tree: Tree, platform: Platform): TreeMachine {
  const relative = (path: string): string => relativeIfInside(ROOT, path) ?? "";
  const { listing } = tree;
  const isFile = (path: string): boolean => (listing.modeOf(relative(path)) ?? "folder") !== "folder";
  const bySpelling = new Map<string, string[]>();
  const steps = new Map<string, Step | null>();
  const ends = new Map<string, string | Failure | null>();
  const twinsByPath = new Map<string, string[]>();

  /** On macOS and Windows a checkout ignores letter case, so a committed `.Claude/Settings.json` takes effect there. */
  function spellings(folder: string, name: string): string[] {
    return listing.spellings(relative(folder), name);
  }

  function look(asked: string): Step {
    if (asked === ROOT) return asked;
    if (relativeIfInside(ROOT, asked) === undefined)
      return { cause: "a link that leads out of the repository", fingerprint: "" };
    const known = spelled(asked);
    const path = known.includes(asked) ? asked : known[0];
    if (path === undefined) return undefined;
    const node = tree.node(relative(path));
    if (typeof node !== "object") return node && path;
    if ("submodule" in node)
      return {
        cause: `a submodule, which is not read, at commit ${node.submodule.slice(0, 8)}`,
        fingerprint: node.submodule,
      };
    return { target: locate(/^[A-Za-z]:|^\\/.test(node.link) ? "win32" : "linux", dirname(path), node.link) };
  }

  /** Lists a path's variants in letter case. Folders that differ only in case merge, so all are searched. */
  function spelled(path: string): string[] {
    if (path === ROOT) return [path];
    return memo(bySpelling, path, () =>
      spelled(dirname(path)).flatMap((folder) => spellings(folder, basename(path)).map((name) => join(folder, name))),
    );
  }

  const stepAt = (path: string): Step => memo(steps, path, () => look(path) ?? null) ?? undefined;

  const follow = (path: string): string | Failure | undefined =>
    memo(ends, path, () => endOf(path) ?? null) ?? undefined;

  /** Resolves a path. Most paths are not links and are in a folder that is already resolved, so they take one step. */
  function endOf(path: string): string | Failure | undefined {
    const inside = relativeIfInside(ROOT, path);
    if (!inside) return inside === undefined ? undefined : ROOT;
    const name = basename(path);
    const folder = path.length > 1024 || /^\.{0,2}$/.test(name) ? null : follow(dirname(path));
    const step = typeof folder === "string" ? stepAt(join(folder, name)) : folder;
    return typeof step === "object" ? followFromRoot(path) : step;
  }

  function followFromRoot(path: string): string | Failure | undefined {
    let lastTarget = "";
    const end = followLinks(path, (next) => {
      const step = stepAt(next);
      if (typeof step === "object" && "target" in step) lastTarget = step.target;
      return step;
    });
    const isOutside = typeof end === "string" && relativeIfInside(ROOT, end) === undefined;
    const result = isOutside ? look(end) : end;
    if (typeof result !== "object") return result;
    // The fingerprint of a link that leaves the tree is its target.
    const fingerprint = isFailure(result) ? result.fingerprint || lastTarget : "";
    return isFailure(result) ? { ...result, fingerprint, isNull: fingerprint === "/dev/null" } : undefined;
  }

  function withFile<T>(path: string, use: (file: string) => T): T | Failure | undefined {
    const end = follow(path);
    if (typeof end !== "string") return end;
    return isFile(end) ? use(relative(end)) : { cause: "a folder, not a regular file", fingerprint: "" };
  }

  const real = (path: string): string | undefined => {
    const end = follow(path);
    return typeof end === "string" ? end : undefined;
  };
  const files: Files = {
    kind(path) {
      const end = follow(path);
      return typeof end !== "string" ? end && "other" : isFile(end) ? "file" : "folder";
    },
    real,
    read: (path, limit, part) => withFile(path, (file) => tree.read(file, limit, part)),
    digest: (path) => withFile(path, tree.digest),
    list(folder, wanted) {
      const end = follow(folder);
      if (typeof end !== "string") return end;
      return [...new Set(spelled(end).flatMap((twin) => listing.names(relative(twin), wanted)))].sort();
    },
    subfolders(folder, andLinks) {
      if (!andLinks)
        return listing
          .subfolders(relative(folder))
          .filter((name) => tree.node(relative(join(folder, name))) === "folder");
      const end = real(folder);
      const names = end === undefined ? [] : spelled(end).flatMap((twin) => listing.subfolders(relative(twin), true));
      return [...new Set(names)].sort();
    },
    isExecutable: (path) => listing.modeOf(relative(real(path) ?? ROOT)) === "100755",
    spellings: (folder, name) => spellings(real(folder) ?? folder, name),
  };
  function twinsOf(path: string): string[] {
    const asked = join(real(dirname(path)) ?? "/", basename(path));
    const places = relativeIfInside(ROOT, asked) ? [asked, real(path) ?? asked] : [];
    const others = new Set(places.map(spelled).flatMap((all) => (all.length > 1 ? all : [])));
    return others.size > 0 ? [...others] : [path];
  }

  const twins = (path: string): string[] => memo(twinsByPath, path, twinsOf);
  const findByName = (wanted: RegExp): string[] =>
    listing
      .holding(wanted)
      .flatMap((folder) => listing.names(folder, wanted).map((name) => join(ROOT, pathIn(folder, name))));
  const stored = (path: string): Stored | undefined => {
    const end = real(path);
    return end === undefined ? end : tree.stored(relative(end));
  };
  return { platform, home: HOME, files, root: ROOT, twins, findByName, stored };
}
