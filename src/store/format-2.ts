// Reads and writes format 2 of baseline.json, the current one (see docs/internals.md). Values that many entries share,
// such as who accepted them, are stored once in a table in their scope, and entries refer to them by index.

import { isAbsolute } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { AcceptedApprovals } from "../model/approvals.ts";
import type { Baseline, BranchBaseline, Repository } from "../model/baseline.ts";
import {
  BLOCKING_SWITCHES,
  type Blocking,
  DIGEST_LENGTH,
  type Entry,
  FILE_DIGEST_LENGTH,
  type HookRef,
  ID_LENGTH,
  KEY_LENGTH,
  type NamedDigest,
  type PluginRef,
  QUIET_WHENS,
  VALUE_DIGEST_LENGTH,
  type WatchedFile,
} from "../model/entry.ts";
import { type ContentSummary, SIGNAL_KINDS } from "../model/risk.ts";
import type { StoredScope } from "../model/snapshot.ts";
import {
  createTextDecoders,
  expectArray,
  expectBoolean,
  expectHex,
  expectObject,
  readAcceptance,
  readEntry,
  readHookRef,
  readScopes,
  readVia,
  type TextDecoders,
  throwMalformed,
} from "./decode.ts";
import type { JsonObject } from "./json-object.ts";

export const FORMAT = 2;

function readTableItem<T>(table: T[], index: unknown, what: string): T {
  return (typeof index === "number" ? table[index] : undefined) ?? throwMalformed(what);
}

function readScannerVersion(value: unknown): number {
  return typeof value === "number" && Number.isInteger(value) && value > 0
    ? value
    : throwMalformed("the scanner version (`rules`)");
}

/** Reads an entry's variables and headers, each stored as `[name, digest]`. */
function readEnvAndHeaders(value: unknown, { path }: TextDecoders): NamedDigest[] {
  const what = "an entry's `sets`";
  return expectArray(value, what).map((pair) => {
    const [name, digest] = expectArray(pair, what);
    return { name: path(name, what), digest: expectHex(digest, what, VALUE_DIGEST_LENGTH) };
  });
}

/** Reads the files of a watched folder, each stored as `[name, digest, signals, lines]`. The last two may be absent. */
function readWatchedFiles(value: unknown, texts: TextDecoders): WatchedFile[] {
  const what = "an entry's files";
  return expectArray(value, what).map((file) => {
    const [name, digest, signals, lines] = expectArray(file, what);
    return {
      name: texts.path(name, what),
      digest: expectHex(digest, what, FILE_DIGEST_LENGTH),
      summary: signals === undefined ? undefined : readSummary(signals, lines, texts),
    };
  });
}

/** A kind of signal that only a later release knows is dropped. */
function readSummary(storedSignals: unknown, lines: unknown, { path }: TextDecoders): ContentSummary {
  const what = "an entry's `signals`";
  const signals = expectArray(storedSignals, what).flatMap((signal) => {
    const { kind: storedKind, host, digest } = expectObject(signal, what);
    const kind = SIGNAL_KINDS.find((known) => known === storedKind);
    if (!kind) return [];
    return {
      kind,
      host: host === undefined ? undefined : path(host, what),
      digest: digest === undefined ? undefined : expectHex(digest, what, DIGEST_LENGTH),
    };
  });
  if (lines !== undefined && typeof lines !== "string") throwMalformed("an entry's `lines`");
  return { signals, lineDigests: lines };
}

function formatSignals({ signals }: ContentSummary): object[] {
  return signals.map(({ kind, host, digest }) => ({ kind, host, digest }));
}

function formatWatchedFile({ name, digest, summary }: WatchedFile): unknown[] {
  return [name, digest, summary && formatSignals(summary), summary?.lineDigests].filter((item) => item !== undefined);
}

function readPlugin(value: unknown, { path }: TextDecoders): PluginRef {
  const { name, version } = expectObject(value, "a plugin");
  return { name: path(name, "a plugin"), version: version === undefined ? undefined : path(version, "a plugin") };
}

function readBlocking(value: unknown): Blocking {
  const what = "an entry's `blocking`";
  const { switches, plainKey } = expectObject(value, what);
  return {
    switches: expectArray(switches, what).map(
      (storedSwitch) => BLOCKING_SWITCHES.find((name) => name === storedSwitch) ?? throwMalformed(what),
    ),
    plainKey: expectHex(plainKey, what, KEY_LENGTH),
  };
}

function readPath(value: unknown, what: string): string {
  return typeof value === "string" && isAbsolute(value) ? value : throwMalformed(what);
}

function readDigests(value: unknown, what: string): string[] {
  return expectArray(value, what).map((digest) => expectHex(digest, what, KEY_LENGTH));
}

function readAcceptedApprovals(value: unknown): AcceptedApprovals {
  const what = "an approvals file";
  const { paths, sha256, size, deep, approvals } = expectObject(value, what);
  return {
    paths: expectArray(paths, what).map((path) => readPath(path, what)),
    sha256: expectHex(sha256, what, 64),
    size: typeof size === "number" ? size : throwMalformed(what),
    deep: expectBoolean(deep, what),
    approvals: readDigests(approvals, what),
  };
}

export function readFormat2({ scopes, repositories = [], roots = [], approvals = [] }: JsonObject): Baseline {
  const readScope = createScopeReader(createTextDecoders());
  const readBranchBaseline = (storedBranch: unknown): BranchBaseline => {
    const { branch, folders, replaced = [] } = expectObject(storedBranch, "a branch baseline");
    const roots = expectArray(folders, "a branch baseline's `folders`").map((folder) =>
      readPath(expectObject(folder, "a branch baseline's folder").root, "a branch baseline's `root`"),
    );
    return {
      branch: typeof branch === "string" ? branch : throwMalformed("a branch baseline's `branch`"),
      folders: readScopes(folders, readScope).map((folder, index) => ({ ...folder, root: roots[index] ?? "" })),
      replacedDigests: readDigests(replaced, "a branch baseline's `replaced`"),
    };
  };
  return {
    scopes: readScopes(scopes, readScope),
    repositories: expectArray(repositories, "the list of repositories").map((repository) => {
      const { id, states } = expectObject(repository, "a repository");
      return {
        id: readPath(id, "a repository's id"),
        branchBaselines: expectArray(states, "a repository's `states`").map(readBranchBaseline),
      };
    }),
    roots: expectArray(roots, "the list of roots").map((root) => readPath(root, "a root")),
    approvals: expectArray(approvals, "the list of approvals files").map(readAcceptedApprovals),
  };
}

/** Returns the function that reads one scope: first its tables, then the entries that refer to them. */
function createScopeReader(texts: TextDecoders): Parameters<typeof readScopes>[1] {
  const emptyVia: Entry["via"] = [];
  return (storedScope, storedEntries, scope) => {
    const scannerVersion = readScannerVersion(storedScope.rules);
    const vias = expectArray(storedScope.via ?? [], "via").map((sources) => readVia(sources, texts));
    const hooks = expectArray(storedScope.hooks ?? [], "hooks").map((hook) => readHookRef(hook, texts));
    const hookLists = expectArray(storedScope.reachedBy ?? [], "reachedBy").map((indexes) =>
      expectArray(indexes, "reachedBy").map((index) => readTableItem(hooks, index, "reachedBy")),
    );
    const fields = expectArray(storedScope.fields ?? [], "fields").map((names) =>
      expectArray(names, "fields").map((name) => texts.label(name, "a field")),
    );
    const acceptances = expectArray(storedScope.accepted ?? [], "accepted").map((item) => readAcceptance(item, texts));
    const plugins = expectArray(storedScope.plugin ?? [], "plugin").map((item) => readPlugin(item, texts));
    const entries = storedEntries.map((stored) => {
      const names = readTableItem(fields, stored.fields, "an entry's fields");
      const entry = readEntry(stored, texts, {
        fields: { names, digests: expectHex(stored.digests, "an entry's digests", names.length * DIGEST_LENGTH) },
        accepted: stored.accepted === undefined ? undefined : readTableItem(acceptances, stored.accepted, "accepted"),
        scope,
        key: stored.key === undefined ? undefined : expectHex(stored.key, "an entry's key", KEY_LENGTH),
        noun: stored.noun === undefined ? undefined : texts.label(stored.noun, "an entry's noun"),
        via: stored.via === undefined ? emptyVia : readTableItem(vias, stored.via, "via"),
        reachedBy: stored.reachedBy === undefined ? undefined : readTableItem(hookLists, stored.reachedBy, "reachedBy"),
        scannerVersion: stored.rules === undefined ? scannerVersion : readScannerVersion(stored.rules),
        isHiddenByGap: stored.held === undefined ? undefined : expectBoolean(stored.held, "an entry's `held`"),
      });
      // Few entries have these fields, and a baseline can be very large, so they are set only where present.
      const { ignored, outline, sets, files, plugin, quietWhen } = stored;
      if (ignored !== undefined) entry.isGitIgnored = expectBoolean(ignored, "an entry's `ignored`");
      if (stored.cut !== undefined) entry.isOverBudget = expectBoolean(stored.cut, "an entry's `cut`");
      if (stored.hidden !== undefined) entry.hasHiddenValue = expectBoolean(stored.hidden, "an entry's `hidden`");
      if (stored.blocking !== undefined) entry.blocking = readBlocking(stored.blocking);
      if (outline !== undefined) entry.chunkDigests = expectHex(outline, "an entry's `outline`", `${outline}`.length);
      if (stored.if !== undefined) entry.condition = texts.label(stored.if, "an entry's `if`");
      if (sets !== undefined) entry.envAndHeaders = readEnvAndHeaders(sets, texts);
      if (files !== undefined) entry.files = readWatchedFiles(files, texts);
      if (stored.signals !== undefined) entry.summary = readSummary(stored.signals, stored.lines, texts);
      if (stored.blocks !== undefined) entry.canBlock = expectBoolean(stored.blocks, "an entry's `blocks`");
      if (plugin !== undefined) entry.plugin = readTableItem(plugins, plugin, "plugin");
      if (quietWhen !== undefined)
        entry.quietWhen = QUIET_WHENS.find((when) => when === quietWhen) ?? throwMalformed("an entry's `quietWhen`");
      return entry;
    });
    const userGapIds = expectArray(storedScope.usersGaps ?? [], "usersGaps").map((id) =>
      expectHex(id, "usersGaps", ID_LENGTH),
    );
    const usesBranchBaselines =
      storedScope.inStates === undefined ? undefined : expectBoolean(storedScope.inStates, "a scope's `inStates`");
    const skip = expectArray(storedScope.skip ?? [], "skip").map((item) =>
      typeof item === "string" && item ? item : throwMalformed("skip"),
    );
    return { scannerVersion, userGapIds, skip, usesBranchBaselines, entries };
  };
}

/** Creates a table of distinct values, kept as JSON. `intern` adds a value if it is new, and returns its index. */
function createTable(): { rows: Map<string, number>; intern(value: unknown): number } {
  const rows = new Map<string, number>();
  return { rows, intern: (value) => memo(rows, JSON.stringify(value), () => rows.size) };
}

/** `root` is passed for a folder of a branch baseline, and is the checkout in which the folder was accepted. */
function formatScope({ scope, entries, coverage }: StoredScope, root?: string): string {
  const { deep, scannerVersion, userGapIds = [], skip = [], usesBranchBaselines } = coverage;
  const tables = {
    accepted: createTable(),
    fields: createTable(),
    via: createTable(),
    plugin: createTable(),
    hooks: createTable(),
    reachedBy: createTable(),
  };
  const hookIndexes = new Map<HookRef, number>();
  const hookListIndexes = new Map<readonly HookRef[], number>();
  const internHook = (hook: HookRef): number =>
    memo(hookIndexes, hook, () => tables.hooks.intern({ id: hook.id, event: hook.event, source: hook.source }));
  const internHookList = (hooks: readonly HookRef[]): number =>
    memo(hookListIndexes, hooks, () => tables.reachedBy.intern(hooks.map(internHook)));
  const lines = entries.map((entry) =>
    JSON.stringify({
      id: entry.id,
      key: entry.key,
      tool: entry.tool,
      source: entry.source,
      when: entry.when,
      event: entry.event,
      matcher: entry.matcher,
      name: entry.name,
      noun: entry.name === null ? undefined : entry.noun,
      type: entry.type,
      hash: entry.hash,
      line: entry.line,
      outline: entry.chunkDigests,
      if: entry.condition,
      sets: entry.envAndHeaders?.map(({ name, digest }) => [name, digest]),
      files: entry.files?.map(formatWatchedFile),
      plugin: entry.plugin && tables.plugin.intern({ name: entry.plugin.name, version: entry.plugin.version }),
      quietWhen: entry.quietWhen,
      blocking: entry.blocking && { switches: entry.blocking.switches, plainKey: entry.blocking.plainKey },
      blocks: entry.canBlock,
      deep: entry.deep,
      reachedBy: entry.reachedBy && internHookList(entry.reachedBy),
      notes: entry.notes,
      fields: tables.fields.intern(entry.fields.names),
      digests: entry.fields.digests,
      via: entry.via.length > 0 ? tables.via.intern(entry.via) : undefined,
      rules: entry.scannerVersion === scannerVersion ? undefined : entry.scannerVersion,
      held: entry.isHiddenByGap,
      cut: entry.isOverBudget,
      hidden: entry.hasHiddenValue,
      ignored: entry.isGitIgnored,
      accepted:
        entry.accepted &&
        tables.accepted.intern({ at: entry.accepted.at, by: entry.accepted.by, note: entry.accepted.note }),
      signals: entry.summary && formatSignals(entry.summary),
      lines: entry.summary?.lineDigests,
    }),
  );
  const formatSection = (name: string, rows: string[]): string =>
    `"${name}": [${rows.map((row) => `\n    ${row}`).join(",")}]`;
  const tableSections = Object.entries(tables).flatMap(([name, { rows }]) =>
    rows.size > 0 ? [formatSection(name, [...rows.keys()])] : [],
  );
  const gapsJson = userGapIds.length > 0 ? `, "usersGaps": ${JSON.stringify(userGapIds)}` : "";
  const skipJson = skip.length > 0 ? `, "skip": ${JSON.stringify(skip)}` : "";
  const branchJson =
    root !== undefined ? `, "root": ${JSON.stringify(root)}` : usesBranchBaselines ? ', "inStates": true' : "";
  const head = `"id": ${JSON.stringify(scope.id)}, "deep": ${deep}, "rules": ${scannerVersion}${gapsJson}${skipJson}${branchJson}`;
  return `\n  { ${[head, formatSection("entries", lines), ...tableSections].join(", ")} }`;
}

function formatRepository({ id, branchBaselines }: Repository): string {
  const branchesJson = branchBaselines.map(({ branch, folders, replacedDigests }) => {
    const replacedJson = replacedDigests.length > 0 ? `, "replaced": ${JSON.stringify(replacedDigests)}` : "";
    const scopes = folders.map((folder) => formatScope(folder, folder.root)).join(",");
    return `\n { "branch": ${JSON.stringify(branch)}${replacedJson}, "folders": [${scopes}] }`;
  });
  return `\n{ "id": ${JSON.stringify(id)}, "states": [${branchesJson.join(",")}] }`;
}

/** Writes one entry per line, which keeps the file small and still readable in a diff. */
export function serializeFormat2({ scopes, repositories, roots, approvals = [] }: Baseline): string {
  const rootsJson = roots.length > 0 ? `, "roots": ${JSON.stringify(roots)}` : "";
  const repositoriesJson =
    repositories.length > 0 ? `, "repositories": [${repositories.map(formatRepository).join(",")}\n]` : "";
  const approvalsJson = approvals.length > 0 ? `,\n"approvals": ${JSON.stringify(approvals)}` : "";
  return `{ "version": ${FORMAT}${rootsJson}, "scopes": [${scopes.map((scope) => formatScope(scope)).join(",")}\n]${repositoriesJson}${approvalsJson} }\n`;
}
