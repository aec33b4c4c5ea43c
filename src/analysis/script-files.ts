// The files that commands reach, each read and hashed once however many hooks share it.
import { decodings } from "../formats/decode.ts";
import type { Imports } from "../formats/javascript/imports.ts";
import { parseJsonc } from "../formats/jsonc/parser.ts";
import { lineCounter } from "../formats/position.ts";
import type { ParsedShell } from "../formats/shell/parser.ts";
import { Table } from "../formats/value.ts";
import { isFailure, MAX_FILE_BYTES, type Machine, MIB } from "../machine/machine.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import type { Script } from "./trace.ts";

const MAX_KEPT_CHARACTERS = 32 * MIB;

export interface Package {
  manifest: Table;
  script(name: string): Script | undefined;
}

export class ScriptFiles {
  readonly machine: Machine;
  readonly parsedShell = new Map<string, ParsedShell>();
  readonly parsedImports = new Map<string, Imports>();
  private readonly byPath = new Map<string, Script | null>();
  private readonly byReal = new Map<string, Script>();
  private readonly packages = new Map<string, Package | null>();
  private readonly kinds = new Map<string, string>();
  private readonly texts = new Map<Script, string>();
  private kept = 0;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  get count(): number {
    return this.byReal.size;
  }

  kind(path: string): string {
    return memo(this.kinds, path, () => this.machine.files.kind(path) ?? "missing");
  }

  load(path: string): Script | null {
    return memo(this.byPath, path, () => {
      const real = this.machine.files.real(path) ?? path;
      const known = this.byReal.get(real);
      const result = known ? undefined : this.machine.files.digest(path);
      if (!result) return known ?? null;
      const content = isFailure(result) ? result : { sha256: result.sha256, size: result.size };
      const script: Script = { real, npmName: null, line: 1, content, notes: new Set() };
      this.byReal.set(real, script);
      if (isFailure(result)) return script;
      const text = this.keep(script, result.head);
      if (text && result.size > result.head.length)
        script.notes.add("what its first 16 MiB do not name is not followed");
      return script;
    });
  }

  /** The script's source; empty for a compiled program. */
  text(script: Script): string {
    const kept = this.texts.get(script);
    if (kept !== undefined || isFailure(script.content)) return kept ?? "";
    const result = this.machine.files.digest(script.real);
    return result && !isFailure(result) ? this.keep(script, result.head) : "";
  }

  package(path: string): Package | null {
    return memo(this.packages, path, () => {
      const bytes = this.machine.files.read(path, MAX_FILE_BYTES);
      if (bytes === undefined) return null;
      const real = this.machine.files.real(path) ?? path;
      const text = isFailure(bytes) ? "" : decodings(bytes)[0];
      const { value, problems } = parseJsonc(text);
      const manifest = value instanceof Table ? value : new Table();
      const fatal = problems.find((problem) => problem.fatal);
      const failure = isFailure(bytes) ? bytes : fatal && { cause: fatal.cause, fingerprint: sha256(bytes) };
      const unreadable = failure && { real, npmName: null, line: 1, content: failure, notes: new Set<string>() };
      const scripts = new Map<string, Script>();
      const lineAt = lineCounter(text);
      const script = (name: string): Script | undefined => {
        const table = manifest.table("scripts");
        const body = table?.string(name);
        if (unreadable || !table || body === undefined) return unreadable;
        return memo(scripts, name, () => {
          const content = { sha256: sha256(body), size: Buffer.byteLength(body) };
          return { real, npmName: name, line: lineAt(table.offsetOf(name)), content, notes: new Set() };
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

/** ELF, Mach-O and PE programs, and anything else that starts with zero bytes where no text encoding has them. */
function isCompiled(head: Buffer): boolean {
  const start = head.subarray(0, 64);
  return start.includes("\0\0\0\0") && !start.includes("/*") && !start.includes("//") && !start.includes("#");
}
