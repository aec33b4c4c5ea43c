// Finds an entry's text in a given version of its file, such as one from git history. The baseline stores only hashes,
// so this is how the accepted text is recovered for a patch.

import { readSection } from "../analysis/base/sections.ts";
import type { Machine } from "../machine/machine.ts";
import { filterNames, relativeIfInside } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import { memo } from "../memo.ts";
import type { Entry, ScannedEntry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import type { Scope } from "../model/snapshot.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { ParseCache } from "../parsers/parse-cache.ts";
import type { Toolset } from "../readers/tools.ts";
import { computeScriptHash, formatScriptLine, readNpmScript } from "./entries/script-digests.ts";
import { createEntryMaker, type FindingWithEntry } from "./entries/to-entry.ts";
import { createWalker } from "./walker/walker.ts";

/** The part of one version of a file that matters to an entry: a script's text, or the hooks of one event. */
export interface VersionContents {
  /** Equal for two versions of the file if this part is the same in both. */
  fingerprint: string;
  /** Returns the entry's text if this version contains exactly that entry. */
  findText(entry: Entry): Buffer | undefined;
  /** For a settings file: returns the hook's full, redacted line if this version contains exactly that hook. */
  findLine?(entry: Entry): Safe | undefined;
}

/** Returns the texts that a part's name may stand for. An npm script can be named like a section, so both are tried. */
function readParts(bytes: Buffer, source: string, name: string): Buffer[] {
  const section = name.startsWith("[") ? readSection(source, decodeAllWays(bytes)[0], name) : undefined;
  return [readNpmScript(bytes, name) ?? [], section === undefined ? [] : Buffer.from(section)].flat();
}

/**
 * Extracts a script from a file's bytes: the whole file, an npm script or a section. The text is also tried with CRLF
 * line endings, because git may have converted them in the checkout that was hashed.
 */
export function extractScript(bytes: Buffer | undefined, { source, name, files }: Entry): VersionContents {
  const scripts = !bytes ? [] : name === null ? [bytes] : readParts(bytes, source, name);
  const withCrlf = scripts
    .filter((script) => script.includes("\n") && !script.includes("\r\n"))
    .map((script) => Buffer.from(script.toString("latin1").replaceAll("\n", "\r\n"), "latin1"));
  const variants = [...scripts, ...withCrlf].map((text) => ({ text, size: text.length, sha256: sha256(text) }));
  return {
    fingerprint: variants[0]?.sha256 ?? "",
    // For a file of a watched folder, `hash` is the file's digest. The hash of a script with symlinks also covers their
    // names, so only its line identifies its contents.
    findText: ({ hash, fields, line }) =>
      variants.find((variant) =>
        files
          ? variant.sha256.startsWith(hash)
          : fields.names.length > 1
            ? formatScriptLine(variant) === line
            : computeScriptHash(variant.sha256) === hash,
      )?.text,
  };
}

/** Returns a machine on which `path` contains `bytes` and its parent folders exist. Everything else is unchanged. */
function overrideFile(machine: Machine, path: string, bytes: Buffer | undefined): Machine {
  const { files } = machine;
  const childTowardsFile = (folder: string): string[] =>
    (bytes && relativeIfInside(folder, path)?.split("/", 1).filter(Boolean)) || [];
  return {
    ...machine,
    files: {
      ...files,
      kind: (queried) =>
        queried === path ? bytes && "file" : childTowardsFile(queried).length > 0 ? "folder" : files.kind(queried),
      read: (queried, limit) => (queried === path ? bytes : files.read(queried, limit)),
      spellings: (folder, name) => [
        ...new Set([...files.spellings(folder, name), ...childTowardsFile(folder).filter((child) => child === name)]),
      ],
      list(folder, wanted) {
        const names = files.list(folder, wanted) ?? [];
        return Array.isArray(names)
          ? [...new Set([...names, ...filterNames(childTowardsFile(folder), wanted)])].sort()
          : names;
      },
    },
  };
}

/** Reads a scope as if the settings file at `path` contained `bytes`, and returns the findings in that file. */
export function rereadWithBytes(
  machine: Machine,
  toolset: Toolset,
  scope: Scope,
  path: string,
  bytes: Buffer | undefined,
): FindingWithEntry[] {
  if (!bytes) return [];
  const pastMachine = overrideFile(machine, path, bytes);
  const findWorkTree = createWorkTreeFinder(pastMachine);
  const { findings } = createWalker({ machine: pastMachine, toolset, findWorkTree, parseCache: new ParseCache() })(
    scope,
    true,
  );
  const toEntry = createEntryMaker(findWorkTree);
  return findings.filter(({ file }) => file.path === path).map((finding) => toEntry(finding));
}

/** Groups a file's hooks by event, so that a commit which edits another event's hooks is not blamed for a change. */
export function groupHooksByEvent(items: readonly FindingWithEntry[]): (event: string) => VersionContents {
  const byIdOrKey = new Map<string | undefined, ScannedEntry>();
  const idsByEvent = new Map<string, string[]>();
  for (const { entry } of items) {
    byIdOrKey.set(entry.id, entry);
    byIdOrKey.set(entry.key, entry);
    memo(idsByEvent, entry.event, () => []).push(entry.id);
  }
  const fingerprints = new Map([...idsByEvent].map(([event, eventIds]) => [event, sha256(eventIds.sort().join())]));
  function findLine({ id, key }: Entry): Safe | undefined {
    const found = byIdOrKey.get(id) ?? byIdOrKey.get(key);
    return found && (found.fullLine ?? found.line);
  }
  function findText(entry: Entry): Buffer | undefined {
    const line = findLine(entry);
    return line === undefined ? undefined : Buffer.from(line);
  }
  return (event) => ({ fingerprint: fingerprints.get(event) ?? "", findLine, findText });
}
