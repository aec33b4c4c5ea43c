// Lets a comparison without `--deep` go on when a partial clone lacks a file that is the same in both revisions. It
// records the changed files whose meaning may depend on such a missing file.
import { memo } from "../../../memo.ts";
import type { Failure, Machine } from "../../machine.ts";
import { basename, dirname, foldCase, join, relativeIfInside } from "../../paths.ts";
import { MissingObject } from "../objects/object-store.ts";
import { ATTRIBUTES_FILE } from "../tree/attributes.ts";
import { isPlainText } from "../tree/checkout-conversion.ts";
import type { TreeMachine } from "../tree/tree-machine.ts";

/** A changed file that was read without a missing, unchanged file that may affect its meaning. */
export interface UncertainFile {
  path: string;
  missing: MissingObject;
  /** The missing file would have to be very unusual to matter. */
  isUnlikely: boolean;
}

export interface UnchangedFiles {
  /** The two revisions. A missing, unchanged file is unreadable in both, and so causes no reported change. */
  machines: [Machine, Machine];
  isUnchanged(path: string): boolean;
  wasRead(path: string): boolean;
  /** Returns the skipped settings files by path. Call it after both scans. Throws if only one side needed one. */
  leftOut(): Map<string, MissingObject>;
  /** Returns the changed files that a skipped file may affect. Call it after both scans. */
  listUncertainFiles(): UncertainFile[];
}

export function tolerateMissingUnchangedFiles(before: TreeMachine, after: TreeMachine): UnchangedFiles {
  const unchangedByPath = new Map<string, boolean>();
  /** The attributes files that are missing from the clone, by path. */
  const missingAttributes = new Map<string, MissingObject>();
  /** Maps each file that was read to whether it is plain text on both sides. */
  const readFiles = new Map<string, boolean>();
  const mergedWithMissing: UncertainFile[] = [];

  /** Calls `use`, and retries without each unchanged attributes file that turns out to be missing. */
  function retryWithoutMissingAttributes<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      if (!(error instanceof MissingObject) || foldCase(basename(`/${error.path}`)) !== ATTRIBUTES_FILE) throw error;
      const path = join(after.root, error.path);
      const sides = [before.getStoredFile(path), after.getStoredFile(path)];
      if (missingAttributes.has(path) || sides.some((side) => side?.id !== error.id)) throw error;
      missingAttributes.set(path, error);
      for (const side of sides) side?.ignoreAttributes();
      return retryWithoutMissingAttributes(use);
    }
  }

  /** Whether a file is checked out identically in both revisions. Attributes files are read only if they differ. */
  function isUnchanged(path: string): boolean {
    return memo(unchangedByPath, path, () => {
      const [old, now] = [before.getStoredFile(path), after.getStoredFile(path)];
      if (!old || !now || old.id !== now.id) return !old && !now;
      return (
        old.attributesFiles === now.attributesFiles ||
        retryWithoutMissingAttributes(() => old.conversion() === now.conversion())
      );
    });
  }

  function wrapSide(machine: TreeMachine): { machine: Machine; missing: Map<string, MissingObject> } {
    const missing = new Map<string, MissingObject>();
    const read: Machine["files"]["read"] = (path, limit, part): Buffer | Failure | undefined => {
      try {
        const bytes = retryWithoutMissingAttributes(() => machine.files.read(path, limit, part));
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
      if (error) for (const path of paths) mergedWithMissing.push({ path, missing: error, isUnlikely: false });
    };
    return { machine: { ...machine, files: { ...machine.files, read }, onCombine }, missing };
  }

  function findAffectedByAttributes(): UncertainFile[] {
    return [...missingAttributes].flatMap(([attributes, missing]) => {
      const isBelow = (path: string): boolean =>
        [before, after].some(
          ({ files }) => relativeIfInside(dirname(attributes), files.real(path) ?? path) !== undefined,
        );
      return [...readFiles].flatMap(([path, isPlain]) => (isBelow(path) ? { path, missing, isUnlikely: isPlain } : []));
    });
  }

  const [old, now] = [wrapSide(before), wrapSide(after)];
  return {
    machines: [old.machine, now.machine],
    isUnchanged,
    wasRead: (path) => readFiles.has(path),
    leftOut() {
      // If only one side tried to read the file, some change refers to it, so its contents are needed.
      for (const [path, error] of [...old.missing, ...now.missing])
        if (!old.missing.has(path) || !now.missing.has(path)) throw error;
      return now.missing;
    },
    listUncertainFiles: () =>
      [...mergedWithMissing, ...findAffectedByAttributes()].filter(({ path }) => !isUnchanged(path)),
  };
}
