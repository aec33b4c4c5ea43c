// Cached access to the files that commands reach. Each file is hashed once in a scan, however many hooks reach it.
// For a path that may be in the empty project, use files/file-queries.ts instead, which records lookups.

import { type Failure, isFailure, MAX_FILE_BYTES, type Machine, MIB } from "../../machine/machine.ts";
import { dirname, extension } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import { hasExecutableMagic, isBinaryFile } from "../../parsers/binary-files.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { createLineCounter } from "../../parsers/common/position.ts";
import { lookUp, type Parsed, Table } from "../../parsers/common/value.ts";
import { onlySetsVariables } from "../../parsers/dotenv.ts";
import { createJsonPart } from "../../parsers/jsonc/interpretations.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import type { ParseCache } from "../../parsers/parse-cache.ts";
import {
  ALL_BUT_VERSION,
  blankVersion,
  detectSettingsFormat,
  formatSectionName,
  parseSettings,
  renderSection,
} from "../base/sections.ts";
import type { ConfiguredVariable, Script } from "../base/trace.ts";
import { detectLanguageByExtension } from "../tables/languages.ts";

/** The cap on the file contents that are kept in memory. Past it, the cache is emptied and files are read again. */
const MAX_CACHED_BYTES = 32 * MIB;

/** The only keys of a package.json that are read. */
const MANIFEST_KEYS = ["name", "main", "bin", "exports", "imports", "workspaces", "scripts"];
const MANIFEST_PART = createJsonPart(MANIFEST_KEYS);

function parseManifest(text: string): Parsed {
  return parseJsonc(text, { select: new Map(MANIFEST_KEYS.map((key) => [key, "all"])) });
}

/** A parsed package.json. */
export interface Package {
  manifest: Table;
  /** Returns the npm script of that name. If the file is unreadable, returns a script that carries the failure. */
  getScript(name: string): Script | undefined;
}

/** A parsed settings file. */
export interface Settings {
  table: Table;
  lineAt(offset: number): number;
  /** If the file could not be read or parsed in full, a script that carries the failure. */
  unreadable?: Script;
}

export class ScriptFiles {
  readonly machine: Machine;
  private readonly parseCache: ParseCache;
  private readonly byPath = new Map<string, Script | null>();
  private readonly byRealPath = new Map<string, Script>();
  private readonly packages = new Map<string, Package | null>();
  private readonly settings = new Map<string, Settings>();
  private readonly parts = new Map<string, Script>();
  private readonly settingsTexts = new Map<string, string>();
  private readonly kinds = new Map<string, string>();
  private readonly realPaths = new Map<string, string>();
  private readonly listings = new Map<string, string[] | Failure | null>();
  private readonly startsLikeCodeCache = new Map<string, boolean>();
  private readonly variables = new Map<string, Script>();
  private readonly heads = new Map<Script, Buffer>();
  private cachedBytes = 0;

  constructor(machine: Machine, parseCache: ParseCache) {
    this.machine = machine;
    this.parseCache = parseCache;
  }

  /** The number of distinct files that have been loaded. */
  get loadedCount(): number {
    return this.byRealPath.size;
  }

  /**
   * Returns "file", "folder", "other" or "missing". Most words resolve to a path in a missing folder, so those are
   * answered without a system call. The top two levels are always checked, since they may be mounted on demand.
   */
  getKind(path: string): string {
    return memo(this.kinds, path, () => {
      const parent = dirname(path);
      const isInMissingFolder =
        path.length < 1024 &&
        !path.startsWith("//") &&
        parent.lastIndexOf("/") > 2 &&
        !path.includes("/..") &&
        this.getKind(parent) === "missing";
      return (!isInMissingFolder && this.machine.files.kind(path)) || "missing";
    });
  }

  /** Returns the path with its links resolved, or unchanged if it does not exist. */
  readonly getRealPath = (path: string): string =>
    memo(this.realPaths, path, () => this.machine.files.real(path) ?? path);

  list(folder: string, filter?: RegExp | "folders"): string[] | Failure | undefined {
    const { files } = this.machine;
    const list = () => (filter === "folders" ? files.subfolders(folder, true) : (files.list(folder, filter) ?? null));
    return memo(this.listings, `${filter} ${folder}`, list) ?? undefined;
  }

  /**
   * Whether a file starts with `#!` or, with `orCompiled`, with the header of a compiled program. A file over 1 MiB is
   * checked only if it has no extension.
   */
  startsLikeCode(path: string, orCompiled: boolean): boolean {
    return memo(this.startsLikeCodeCache, `${orCompiled}${path}`, () => {
      const bytes = this.machine.files.read(path, MIB);
      const digest = isFailure(bytes) && extension(path) === "" ? this.machine.files.digest(path) : undefined;
      const head = (digest && !isFailure(digest) ? digest.head : isFailure(bytes) ? undefined : bytes)?.toString(
        "latin1",
        0,
        8,
      );
      return head !== undefined && (head.startsWith("#!") || (orCompiled && hasExecutableMagic(head)));
    });
  }

  /** Returns the text of a file that is not code, or "" if it cannot be read. */
  readText(path: string): string {
    return memo(this.settingsTexts, path, () => {
      const bytes = this.machine.files.read(path, MAX_FILE_BYTES);
      return bytes && !isFailure(bytes) ? decodeAllWays(bytes)[0] : "";
    });
  }

  /** Parses a settings file in the format that its name implies. The table is empty if that gives no object. */
  readSettings(path: string): Settings {
    return memo(this.settings, path, () => {
      const bytes = this.machine.files.read(path, MAX_FILE_BYTES);
      const text = bytes && !isFailure(bytes) ? decodeAllWays(bytes)[0] : "";
      const format = detectSettingsFormat(path, text);
      const content = { sha256: sha256(text), size: text.length };
      const parsed = this.parseCache.get(`table ${format}`, content, () => parseSettings(text, format));
      const { value, problems } = parsed;
      const failure = isFailure(bytes)
        ? bytes
        : problems[0] && { cause: problems[0].cause, fingerprint: content.sha256 };
      return {
        table: value instanceof Table ? value : new Table(),
        lineAt: createLineCounter(parsed.text ?? text),
        unreadable: failure && this.getUnreadable(path, failure),
      };
    });
  }

  /** Returns the value under these keys of a settings file as a script, or undefined if there is none. */
  getSection(path: string, keys: readonly string[]): Script | undefined {
    const { table, lineAt } = this.readSettings(path);
    const found = lookUp(table, keys);
    return (
      found && this.getPart(path, formatSectionName(keys), lineAt(found.offset), () => renderSection(keys, found.value))
    );
  }

  /** Returns a manifest as a script that leaves out its version number. */
  omitVersion(script: Script): Script {
    if (isFailure(script.content) || script.content.isAbsent || script.content.size > MAX_FILE_BYTES) return script;
    return this.getPart(script.real, ALL_BUT_VERSION, 1, () =>
      blankVersion(script.real, decodeAllWays(this.readHead(script))[0]),
    );
  }

  private getPart(path: string, partName: string, line: number, render: () => string): Script {
    const real = this.getRealPath(path);
    return memo(this.parts, `${real}\0${partName}`, (): Script => {
      const body = render();
      const content = { sha256: sha256(body), size: Buffer.byteLength(body) };
      return { kind: "section", real, partName, body, line, content };
    });
  }

  private getUnreadable(path: string, content: Failure): Script {
    const real = this.getRealPath(path);
    return memo(this.parts, real, (): Script => ({ kind: "file", real, partName: null, line: 1, content }));
  }

  /** Returns the `Script` that represents a variable from a settings file. */
  getVariableScript({ name, value, path, line, isAddress }: ConfiguredVariable): Script {
    const real = this.getRealPath(path);
    return memo(this.variables, JSON.stringify([real, name, value]), (): Script => {
      const content = { sha256: sha256(value), size: 0 };
      return {
        kind: "variable",
        real,
        partName: null,
        variable: name,
        address: isAddress ? value : undefined,
        line,
        content,
      };
    });
  }

  /** Returns the script at a path if it has already been loaded, without reading anything. */
  getIfLoaded(path: string): Script | null | undefined {
    return this.byPath.get(path);
  }

  /** Reads and hashes a file. Returns null if it does not exist. Paths that link to the same file share one script. */
  load(path: string): Script | null {
    return memo(this.byPath, path, () => {
      const real = this.getRealPath(path);
      const cached = this.byRealPath.get(real);
      const result = cached ? undefined : this.machine.files.digest(path);
      if (!result) return cached ?? null;
      const content = isFailure(result)
        ? result
        : { sha256: result.sha256, size: result.size, isAbsent: result.isAbsent };
      const script: Script = { kind: "file", real, partName: null, line: 1, content };
      this.byRealPath.set(real, script);
      if (isFailure(result)) return script;
      this.cacheHead(script, result.head);
      if ((detectLanguageByExtension(path) ?? "posix") === "posix")
        script.holdsOnlyValues = onlySetsVariables(result.head);
      if (script.holdsOnlyValues) script.role = "sourced";
      else if (result.head.toString("latin1", 0, 2) === "#!") script.role = "program";
      if (result.size > result.head.length && result.head.length > 0 && !isBinaryFile(result.head))
        script.isTruncated = true;
      return script;
    });
  }

  /** Returns the first 1,024 bytes of a script's source, which is enough to read its `#!` line. */
  readStart(script: Script): string {
    const head = this.readHead(script);
    return isBinaryFile(head) ? "" : decodeAllWays(head.subarray(0, 1024))[0];
  }

  /** Parses a script's source, and caches the result by content. `kind` identifies the parser in the cache key. */
  parse<T>(script: Script, kind: string, parse: (text: string) => T): T {
    const { content } = script;
    const parseSource = (): T => parse(this.readSource(script));
    return isFailure(content) || content.isAbsent ? parseSource() : this.parseCache.get(kind, content, parseSource);
  }

  /** Like `parse`, for text that is not a script, such as the code in `node -e "..."`. */
  parseInline<T>(text: string, kind: string, parse: (text: string) => T): T {
    // A short text is its own key, which saves hashing it. The `=` keeps it from colliding with a digest.
    const key = text.length < 200 ? `=${text}` : sha256(text);
    return this.parseCache.get(kind, { sha256: key, size: text.length + 100 }, () => parse(text));
  }

  /** Returns a script's source, or "" for a compiled program. */
  readSource(script: Script): string {
    if (script.body !== undefined) return script.body;
    const head = this.readHead(script);
    return isBinaryFile(head) ? "" : decodeAllWays(head)[0];
  }

  /** Returns the bytes that a script's hash covers, or undefined if the file cannot be read or has changed since. */
  readBytes(script: Script): Buffer | undefined {
    const { body, content, real } = script;
    if (body !== undefined) return Buffer.from(body);
    if (isFailure(content)) return undefined;
    const cached = this.heads.get(script);
    const result = cached ? undefined : this.machine.files.digest(real);
    return result && !isFailure(result) && result.sha256 === content.sha256 ? result.head : cached;
  }

  readPackage(path: string): Package | null {
    return memo(this.packages, path, () => {
      const bytes = this.machine.files.read(path, MAX_FILE_BYTES, MANIFEST_PART);
      if (bytes === undefined) return null;
      const real = this.getRealPath(path);
      const text = isFailure(bytes) ? "" : decodeAllWays(bytes)[0];
      const { value, problems } = this.parseInline(text, "package.json", parseManifest);
      const manifest = value instanceof Table ? value : new Table();
      const fatal = problems.find((problem) => problem.fatal);
      const failure = isFailure(bytes) ? bytes : fatal && { cause: fatal.cause, fingerprint: sha256(bytes) };
      const unreadable = failure && this.getUnreadable(path, failure);
      const scripts = new Map<string, Script>();
      const getLineNumber = createLineCounter(text);
      const getScript = (name: string): Script | undefined => {
        const table = manifest.table("scripts");
        const body = table?.string(name);
        if (unreadable || !table || body === undefined) return unreadable;
        return memo(scripts, name, (): Script => {
          const content = { sha256: sha256(body), size: Buffer.byteLength(body) };
          return {
            kind: "npm script",
            real,
            partName: name,
            body,
            line: getLineNumber(table.getKeyOffset(name)),
            content,
          };
        });
      };
      return { manifest, getScript };
    });
  }

  /** Returns the bytes of a script that are analysed: all of them, or only the start of a very large file. */
  private readHead(script: Script): Buffer {
    const cached = this.heads.get(script);
    if (cached) return cached;
    if (isFailure(script.content)) return script.content.committedBytes?.subarray(0, MAX_FILE_BYTES) ?? Buffer.alloc(0);
    const result = script.files || script.variable ? undefined : this.machine.files.digest(script.real);
    return result && !isFailure(result) ? this.cacheHead(script, result.head) : Buffer.alloc(0);
  }

  private cacheHead(script: Script, head: Buffer): Buffer {
    this.cachedBytes += head.length;
    if (this.cachedBytes > MAX_CACHED_BYTES) {
      this.heads.clear();
      this.cachedBytes = head.length;
    }
    this.heads.set(script, head);
    return head;
  }
}
