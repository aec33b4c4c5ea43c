// An entry as an earlier version of its file has it. What was accepted is known only by its hash, and found by that.
import { canonical } from "../../formats/canonical.ts";
import { decodings } from "../../formats/decode.ts";
import { parseJsonc } from "../../formats/jsonc/parser.ts";
import { Table } from "../../formats/value.ts";
import type { Machine } from "../../machine/machine.ts";
import { within } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import type { Entry } from "../../model/entry.ts";
import type { Scope } from "../../model/snapshot.ts";
import type { Toolset } from "../../readers/tools.ts";
import { walkerOn } from "../../readers/walker/walker.ts";
import { hashedBy } from "../pairing.ts";
import { scriptLine } from "../reached.ts";
import { type Sealed, sealer } from "../seal.ts";

/** What one version of a file holds of some entry's kind. */
export interface Held {
  /** The same for two versions that do not differ in this. */
  fingerprint: string;
  /** The entry's own text, if this version has that very entry. */
  textOf(entry: Entry): Buffer | undefined;
}

/** A script is its file, or one value in a package.json. A checkout may have turned its line endings to CRLF. */
export function scriptIn(bytes: Buffer | undefined, npmName: string | null): Held {
  const manifest = npmName === null || !bytes ? undefined : parseJsonc(decodings(bytes)[0]).value;
  const body = manifest instanceof Table ? manifest.table("scripts")?.string(npmName ?? "") : undefined;
  const own = npmName === null ? bytes : body === undefined ? undefined : Buffer.from(body);
  const withCrlf =
    own?.includes("\n") && !own.includes("\r\n")
      ? [Buffer.from(own.toString("latin1").replaceAll("\n", "\r\n"), "latin1")]
      : [];
  const forms = own ? [own, ...withCrlf].map((text) => ({ text, size: text.length, sha256: sha256(text) })) : [];
  return {
    fingerprint: forms[0]?.sha256 ?? "",
    // The hash of a script with links covers their names too.
    textOf: ({ hash, fields, line }) =>
      forms.find((form) =>
        fields.names.length > 1
          ? scriptLine(form) === line
          : sha256(canonical(Table.of({ contents: form.sha256 }))) === hash,
      )?.text,
  };
}

/** The machine with one file as it once was. */
function withFile(machine: Machine, path: string, bytes: Buffer | undefined): Machine {
  const { files } = machine;
  const nameIn = (folder: string): string[] => (bytes && within(folder, path)?.split("/", 1).filter(Boolean)) || [];
  return {
    ...machine,
    files: {
      ...files,
      kind: (other) => (other === path ? bytes && "file" : nameIn(other).length > 0 ? "folder" : files.kind(other)),
      read: (other, limit) => (other === path ? bytes : files.read(other, limit)),
      spellings: (folder, name) => [
        ...new Set([...files.spellings(folder, name), ...nameIn(folder).filter((own) => own === name)]),
      ],
      list(folder) {
        const names = files.list(folder) ?? [];
        return Array.isArray(names) ? [...new Set([...names, ...nameIn(folder)])].sort() : names;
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
  earlier: number[],
): Sealed[] {
  if (!bytes) return [];
  const then = withFile(machine, path, bytes);
  const workTreeOf = workTreesOn(then);
  const { findings } = walkerOn({ machine: then, toolset, workTreeOf, earlier })(scope, true);
  const seal = sealer(workTreeOf, earlier);
  return findings.filter(({ file }) => file.path === path).map((finding) => seal(finding));
}

/** `event` is that of the entries that count. */
export function hooksIn(sealed: readonly Sealed[], event: string): Held {
  const entries = sealed.map(({ entry }) => entry).filter((entry) => entry.event === event);
  return {
    fingerprint: entries
      .map(({ id }) => id)
      .sort()
      .join(),
    textOf({ id, key, rules }) {
      const found = entries.find((entry) => hashedBy(rules, entry).id === id || entry.key === key);
      return found && Buffer.from(found.whole ?? found.line);
    },
  };
}
