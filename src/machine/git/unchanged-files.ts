// A partial clone may lack files that two revisions share. A shallow comparison does without such a file, and notes where
// what a changed file means may depend on it.
import { memo } from "../../memo.ts";
import type { Failure, Machine } from "../machine.ts";
import { basename, dirname, foldCase, join, relativeIfInside } from "../paths.ts";
import { ATTRIBUTES_FILE } from "./attributes.ts";
import { isPlainText } from "./conversion.ts";
import { MissingObject } from "./objects.ts";
import type { TreeMachine } from "./tree-machine.ts";

/** A changed file that was read without an unchanged one, which may bear on it. */
export interface Doubt {
  path: string;
  missing: MissingObject;
  /** The missing file would have to be a very unusual one to matter. */
  isSlight: boolean;
}

export interface UnchangedFiles {
  /** The two revisions, in which a file that both lack is unreadable and so makes no change. */
  machines: [Machine, Machine];
  isUnchanged(path: string): boolean;
  wasRead(path: string): boolean;
  /** After both are scanned: the settings files that were left out, by path. Throws if only one side leads to one. */
  leftOut(): Map<string, MissingObject>;
  /** After both are scanned. */
  doubts(): Doubt[];
}

export function withoutUnchangedFiles(before: TreeMachine, after: TreeMachine): UnchangedFiles {
  const verdicts = new Map<string, boolean>();
  /** By path. */
  const missingAttributes = new Map<string, MissingObject>();
  /** Whether each file that was read is plain text on both sides. */
  const readFiles = new Map<string, boolean>();
  const combined: Doubt[] = [];

  /** Tries again without each unchanged attributes file that turns out to be missing. */
  function withoutMissingAttributes<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      if (!(error instanceof MissingObject) || foldCase(basename(`/${error.path}`)) !== ATTRIBUTES_FILE) throw error;
      const path = join(after.root, error.path);
      const sides = [before.stored(path), after.stored(path)];
      if (missingAttributes.has(path) || sides.some((side) => side?.id !== error.id)) throw error;
      missingAttributes.set(path, error);
      for (const side of sides) side?.ignoreAttributes();
      return withoutMissingAttributes(use);
    }
  }

  /** Attributes files are read only where they differ. */
  function isUnchanged(path: string): boolean {
    return memo(verdicts, path, () => {
      const [old, now] = [before.stored(path), after.stored(path)];
      if (!old || !now || old.id !== now.id) return !old && !now;
      return (
        old.attributesFiles === now.attributesFiles ||
        withoutMissingAttributes(() => old.conversion() === now.conversion())
      );
    });
  }

  function sideOf(machine: TreeMachine): { machine: Machine; missing: Map<string, MissingObject> } {
    const missing = new Map<string, MissingObject>();
    const read: Machine["files"]["read"] = (path, limit, part): Buffer | Failure | undefined => {
      try {
        const bytes = withoutMissingAttributes(() => machine.files.read(path, limit, part));
        if (bytes instanceof Buffer) readFiles.set(path, readFiles.get(path) !== false && isPlainText(bytes));
        return bytes;
      } catch (error) {
        if (!(error instanceof MissingObject) || !isUnchanged(path)) throw error;
        missing.set(path, error);
        return { cause: "the same on both sides, and not in this clone", fingerprint: "" };
      }
    };
    const onCombine = (paths: readonly string[]): void => {
      const [error] = paths.flatMap((path) => missing.get(path) ?? []);
      if (error) for (const path of paths) combined.push({ path, missing: error, isSlight: false });
    };
    return { machine: { ...machine, files: { ...machine.files, read }, onCombine }, missing };
  }

  function doubtsFromAttributes(): Doubt[] {
    return [...missingAttributes].flatMap(([attributes, missing]) => {
      const isBelow = (path: string): boolean =>
        [before, after].some(
          ({ files }) => relativeIfInside(dirname(attributes), files.real(path) ?? path) !== undefined,
        );
      return [...readFiles].flatMap(([path, isSlight]) => (isBelow(path) ? { path, missing, isSlight } : []));
    });
  }

  const [old, now] = [sideOf(before), sideOf(after)];
  return {
    machines: [old.machine, now.machine],
    isUnchanged,
    wasRead: (path) => readFiles.has(path),
    leftOut() {
      // Only one side leads to the file, so something that differs does.
      for (const [path, error] of [...old.missing, ...now.missing])
        if (!old.missing.has(path) || !now.missing.has(path)) throw error;
      return now.missing;
    },
    doubts: () => [...combined, ...doubtsFromAttributes()].filter(({ path }) => !isUnchanged(path)),
  };
}
