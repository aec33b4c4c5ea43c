// A partial clone may lack files that two revisions share. A shallow comparison does without such a file, unless what it
// means may depend on one that differs.
import { memo } from "../../memo.ts";
import type { Failure, Machine } from "../machine.ts";
import { MissingObject } from "./objects.ts";
import type { TreeMachine } from "./tree-machine.ts";

/** Of the default locations only TOML files name further settings files, and those are TOML too. */
const NAMES_OTHERS = /\.toml$/i;

export interface UnchangedFiles {
  /** The two revisions, in which a file that both lack is unreadable and so makes no change. */
  machines: [Machine, Machine];
  /** After both are scanned: throws if a file that was left out is needed after all. */
  verify(): void;
  /** The files that were left out and may name others. */
  unreadNamers(): string[];
}

export function withoutUnchangedFiles(before: TreeMachine, after: TreeMachine): UnchangedFiles {
  const verdicts = new Map<string, boolean>();

  /** Attributes files are read only where they differ. */
  function isUnchanged(path: string): boolean {
    return memo(verdicts, path, () => {
      const [old, now] = [before.stored(path), after.stored(path)];
      if (!old || !now || old.id !== now.id) return !old && !now;
      return old.attributesFiles === now.attributesFiles || old.conversion() === now.conversion();
    });
  }

  function sideOf(machine: TreeMachine): { machine: Machine; missing: Map<string, MissingObject> } {
    const missing = new Map<string, MissingObject>();
    const read: Machine["files"]["read"] = (path, limit, part): Buffer | Failure | undefined => {
      try {
        return machine.files.read(path, limit, part);
      } catch (error) {
        if (!(error instanceof MissingObject) || !isUnchanged(path)) throw error;
        missing.set(path, error);
        return { cause: "the same on both sides, and not in this clone", fingerprint: "" };
      }
    };
    const onCombine = (paths: readonly string[]): void => {
      const [error] = paths.flatMap((path) => missing.get(path) ?? []);
      if (error && !paths.every(isUnchanged)) throw error;
    };
    return { machine: { ...machine, files: { ...machine.files, read }, onCombine }, missing };
  }

  const [old, now] = [sideOf(before), sideOf(after)];
  const haveNamedFilesChanged = (): boolean =>
    [before, after].some((machine) => !machine.findByName(NAMES_OTHERS).every(isUnchanged));
  return {
    machines: [old.machine, now.machine],
    verify() {
      const all = [...old.missing, ...now.missing];
      // Only one side leads to the file, so something that differs does.
      const oneSided = all.find(([path]) => !old.missing.has(path) || !now.missing.has(path));
      if (oneSided) throw oneSided[1];
      const namer = all.find(([path]) => NAMES_OTHERS.test(path));
      if (namer && haveNamedFilesChanged()) throw namer[1];
    },
    unreadNamers: () =>
      [...now.missing.keys()]
        .filter((path) => NAMES_OTHERS.test(path))
        .map((path) => path.slice(after.root.length + 1)),
  };
}
