// The files that commands reach, each read and hashed once however many hooks share it.

import { isCompiled, startsLikeCompiled } from "../formats/compiled.ts";
import { decodings } from "../formats/decode.ts";
import type { Imports } from "../formats/javascript/imports.ts";
import { parseJsonc } from "../formats/jsonc/parser.ts";
import { lineCounter } from "../formats/position.ts";
import type { ParsedShell } from "../formats/shell/parser.ts";
import { Table } from "../formats/value.ts";
import { type Failure, isFailure, MAX_FILE_BYTES, type Machine, MIB } from "../machine/machine.ts";
import { extension } from "../machine/paths.ts";
import { sharedCache } from "../machine/recording.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Source } from "./source/source.ts";
import type { Script, Setting } from "./trace.ts";

const MAX_KEPT_CHARACTERS = 32 * MIB;

export interface Package {
  manifest: Table;
  script(name: string): Script | undefined;
}

export class ScriptFiles {
  readonly machine: Machine;
  readonly parsedShell = new Map<string, ParsedShell>();
  readonly parsedImports = new Map<string, Imports>();
  readonly parsedSources = new Map<string, Source>();
  readonly parsedTables: Map<string, Table>;
  private readonly byPath: Map<string, Script | null>;
  private readonly byReal: Map<string, Script>;
  private readonly packages: Map<string, Package | null>;
  private readonly kinds: Map<string, string>;
  private readonly reals: Map<string, string>;
  private readonly listings: Map<string, string[] | Failure | null>;
  private readonly programs: Map<string, boolean>;
  private readonly variables = new Map<string, Script>();
  private readonly texts = new Map<Script, string>();
  private kept = 0;

  /** What is kept by a path is shared between scopes. The rest is reached only through a script, which comes by a path. */
  constructor(machine: Machine) {
    this.machine = machine;
    this.parsedTables = sharedCache(machine);
    this.byPath = sharedCache(machine);
    this.byReal = sharedCache(machine);
    this.packages = sharedCache(machine);
    this.kinds = sharedCache(machine);
    this.reals = sharedCache(machine);
    this.listings = sharedCache(machine);
    this.programs = sharedCache(machine);
  }

  get count(): number {
    return this.byReal.size;
  }

  kind(path: string): string {
    return memo(this.kinds, path, () => this.machine.files.kind(path) ?? "missing");
  }

  /** The path with its links resolved; as it is, if nothing is there. */
  readonly real = (path: string): string => memo(this.reals, path, () => this.machine.files.real(path) ?? path);

  list(folder: string): string[] | Failure | undefined {
    return memo(this.listings, folder, () => this.machine.files.list(folder) ?? null) ?? undefined;
  }

  /** Whether a file that is not named like code starts like it. Of the large ones, only those with no extension can. */
  startsLikeCode(path: string, orCompiled: boolean): boolean {
    return memo(this.programs, `${orCompiled}${path}`, () => {
      const small = this.machine.files.read(path, MIB);
      const large = isFailure(small) && extension(path) === "" ? this.machine.files.digest(path) : undefined;
      const head = (large && !isFailure(large) ? large.head : isFailure(small) ? undefined : small)?.toString(
        "latin1",
        0,
        8,
      );
      return head !== undefined && (head.startsWith("#!") || (orCompiled && startsLikeCompiled(head)));
    });
  }

  /** The text of a file that is not code, such as a runtime's settings; empty if there is none. */
  settings(path: string): string {
    const bytes = this.kind(path) === "file" ? this.machine.files.read(path, MAX_FILE_BYTES) : undefined;
    return bytes && !isFailure(bytes) ? decodings(bytes)[0] : "";
  }

  variable({ name, value, path, line }: Setting): Script {
    const real = this.real(path);
    return memo(this.variables, JSON.stringify([real, name, value]), () => {
      const content = { sha256: sha256(value), size: 0 };
      return { real, npmName: null, variable: name, line, content };
    });
  }

  load(path: string): Script | null {
    return memo(this.byPath, path, () => {
      const real = this.real(path);
      const known = this.byReal.get(real);
      const result = known ? undefined : this.machine.files.digest(path);
      if (!result) return known ?? null;
      const content = isFailure(result)
        ? result
        : { sha256: result.sha256, size: result.size, isAbsent: result.isAbsent };
      const script: Script = { real, npmName: null, line: 1, content };
      this.byReal.set(real, script);
      if (isFailure(result)) return script;
      const text = this.keep(script, result.head);
      if (text && result.size > result.head.length) script.isCut = true;
      return script;
    });
  }

  /** The script's source; empty for a compiled program. */
  text(script: Script): string {
    const kept = this.texts.get(script);
    if (kept !== undefined) return kept;
    if (isFailure(script.content)) return script.content.committed?.toString("utf8", 0, MAX_FILE_BYTES) ?? "";
    const result = this.machine.files.digest(script.real);
    return result && !isFailure(result) ? this.keep(script, result.head) : "";
  }

  package(path: string): Package | null {
    return memo(this.packages, path, () => {
      const bytes = this.machine.files.read(path, MAX_FILE_BYTES);
      if (bytes === undefined) return null;
      const real = this.real(path);
      const text = isFailure(bytes) ? "" : decodings(bytes)[0];
      const { value, problems } = parseJsonc(text);
      const manifest = value instanceof Table ? value : new Table();
      const fatal = problems.find((problem) => problem.fatal);
      const failure = isFailure(bytes) ? bytes : fatal && { cause: fatal.cause, fingerprint: sha256(bytes) };
      const unreadable = failure && { real, npmName: null, line: 1, content: failure };
      const scripts = new Map<string, Script>();
      const lineAt = lineCounter(text);
      const script = (name: string): Script | undefined => {
        const table = manifest.table("scripts");
        const body = table?.string(name);
        if (unreadable || !table || body === undefined) return unreadable;
        return memo(scripts, name, () => {
          const content = { sha256: sha256(body), size: Buffer.byteLength(body) };
          return { real, npmName: name, line: lineAt(table.offsetOf(name)), content };
        });
      };
      return { manifest, script };
    });
  }

  private keep(script: Script, head: Buffer): string {
    const text = isCompiled(head) ? "" : decodings(head)[0];
    this.kept += text.length;
    if (this.kept > MAX_KEPT_CHARACTERS) {
      this.texts.clear();
      this.kept = text.length;
    }
    this.texts.set(script, text);
    return text;
  }
}
