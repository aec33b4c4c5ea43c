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

/** What one version of a file holds of some entry's kind. */
export interface Contents {
  /** The same for two versions that do not differ in this. */
  fingerprint: string;
  /** The entry's own text, if this version has that very entry. */
  textOf(entry: Entry): Buffer | undefined;
  /** For a settings file: the same text as the hook's full, redacted line. */
  lineOf?(entry: Entry): Safe | undefined;
}

/** A script is its file, or one value in a package.json. A checkout may have turned its line endings to CRLF. */
export function scriptIn(bytes: Buffer | undefined, { name: npmName, files }: Entry): Contents {
  const own = npmName === null ? bytes : bytes && npmScriptIn(bytes, npmName);
  const withCrlf =
    own?.includes("\n") && !own.includes("\r\n")
      ? [Buffer.from(own.toString("latin1").replaceAll("\n", "\r\n"), "latin1")]
      : [];
  const forms = own ? [own, ...withCrlf].map((text) => ({ text, size: text.length, sha256: sha256(text) })) : [];
  return {
    fingerprint: forms[0]?.sha256 ?? "",
    // A neighbourhood's file is known by its digest. The hash of a script with links covers their names too.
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

/** The machine with one file as it once was. */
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

/** Reads a scope again with other bytes for one of its settings files, and gives what is found in that file. */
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

/** By event, since a commit to another event's hooks did not make the change. */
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
