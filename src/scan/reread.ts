// Finds an entry's text in a given version of its file, such as one from git history. The baseline stores only hashes,
// so this is how the accepted text is recovered for a patch.

import type { Machine } from "../machine/machine.ts";
import { narrowed, relativeIfInside } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Scope } from "../model/snapshot.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import type { Toolset } from "../readers/tools.ts";
import { npmScriptIn, scriptHash, scriptLine } from "./entries/script-digests.ts";
import { createEntryMaker, type FindingWithEntry } from "./entries/to-entry.ts";
import { walkerOn } from "./walker/walker.ts";

/** The part of one version of a file that matters to an entry: a script's text, or the hooks of one event. */
export interface Contents {
  /** Equal for two versions of the file if this part is the same in both. */
  fingerprint: string;
  /** Returns the entry's text if this version contains exactly that entry. */
  textOf(entry: Entry): Buffer | undefined;
  /** For a settings file: returns the hook's full, redacted line if this version contains exactly that hook. */
  lineOf?(entry: Entry): Safe | undefined;
}

/**
 * Extracts a script from a file's bytes: the whole file, or one value of a package.json. The text is also tried with
 * CRLF line endings, because git may have converted them in the checkout that was hashed.
 */
export function scriptIn(bytes: Buffer | undefined, { name: npmName, files }: Entry): Contents {
  const own = npmName === null ? bytes : bytes && npmScriptIn(bytes, npmName);
  const withCrlf =
    own?.includes("\n") && !own.includes("\r\n")
      ? [Buffer.from(own.toString("latin1").replaceAll("\n", "\r\n"), "latin1")]
      : [];
  const forms = own ? [own, ...withCrlf].map((text) => ({ text, size: text.length, sha256: sha256(text) })) : [];
  return {
    fingerprint: forms[0]?.sha256 ?? "",
    // For a file of a watched folder, `hash` is the file's digest. The hash of a script with symlinks also covers their
    // names, so only its line identifies its contents.
    textOf: ({ hash, fields, line }) =>
      forms.find((form) =>
        files
          ? form.sha256.startsWith(hash)
          : fields.names.length > 1
            ? scriptLine(form) === line
            : scriptHash(form.sha256) === hash,
      )?.text,
  };
}

/** Returns a machine on which `path` contains `bytes` and its parent folders exist. Everything else is unchanged. */
function withFile(machine: Machine, path: string, bytes: Buffer | undefined): Machine {
  const { files } = machine;
  const nameIn = (folder: string): string[] =>
    (bytes && relativeIfInside(folder, path)?.split("/", 1).filter(Boolean)) || [];
  return {
    ...machine,
    files: {
      ...files,
      kind: (other) => (other === path ? bytes && "file" : nameIn(other).length > 0 ? "folder" : files.kind(other)),
      read: (other, limit) => (other === path ? bytes : files.read(other, limit)),
      spellings: (folder, name) => [
        ...new Set([...files.spellings(folder, name), ...nameIn(folder).filter((own) => own === name)]),
      ],
      list(folder, wanted) {
        const names = files.list(folder, wanted) ?? [];
        return Array.isArray(names) ? [...new Set([...names, ...narrowed(nameIn(folder), wanted)])].sort() : names;
      },
    },
  };
}

/** Reads a scope as if the settings file at `path` contained `bytes`, and returns the findings in that file. */
export function reread(
  machine: Machine,
  toolset: Toolset,
  scope: Scope,
  path: string,
  bytes: Buffer | undefined,
): FindingWithEntry[] {
  if (!bytes) return [];
  const then = withFile(machine, path, bytes);
  const workTreeOf = workTreesOn(then);
  const { findings } = walkerOn({ machine: then, toolset, workTreeOf, parsed: new ParseCache() })(scope, true);
  const toEntry = createEntryMaker(workTreeOf);
  return findings.filter(({ file }) => file.path === path).map((finding) => toEntry(finding));
}

/** Groups a file's hooks by event, so that a commit which edits another event's hooks is not blamed for a change. */
export function hooksIn(sealed: readonly FindingWithEntry[]): (event: string) => Contents {
  const byName = new Map<string | undefined, ScannedEntry>();
  const ids = new Map<string, string[]>();
  for (const { entry } of sealed) {
    byName.set(entry.id, entry);
    byName.set(entry.key, entry);
    memo(ids, entry.event, () => []).push(entry.id);
  }
  const fingerprints = new Map([...ids].map(([event, all]) => [event, sha256(all.sort().join())]));
  function lineOf({ id, key }: Entry): Safe | undefined {
    const found = byName.get(id) ?? byName.get(key);
    return found && (found.whole ?? found.line);
  }
  function textOf(entry: Entry): Buffer | undefined {
    const line = lineOf(entry);
    return line === undefined ? undefined : Buffer.from(line);
  }
  return (event) => ({ fingerprint: fingerprints.get(event) ?? "", lineOf, textOf });
}
