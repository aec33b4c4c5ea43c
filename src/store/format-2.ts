// Reads and writes format 2 of baseline.json, the current one (see docs/baseline.md). Values that many entries share,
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
  type InPlugin,
  KEY_LENGTH,
  MEMBER_DIGEST_LENGTH,
  type Member,
  QUIET_WHENS,
} from "../model/entry.ts";
import type { StoredScope } from "../model/snapshot.ts";
import {
  flag,
  hex,
  list,
  newTexts,
  object,
  readAcceptance,
  readEntry,
  readHookRef,
  readScopes,
  readVia,
  type Texts,
  wrong,
} from "./decode.ts";
import type { JsonObject } from "./json-object.ts";

export const FORMAT = 2;

function readTableItem<T>(table: T[], index: unknown, what: string): T {
  return (typeof index === "number" ? table[index] : undefined) ?? wrong(what);
}

function readScannerVersion(value: unknown): number {
  return typeof value === "number" && Number.isInteger(value) && value > 0
    ? value
    : wrong("the scanner version (`rules`)");
}

/** Reads a list of `[name, digest]` pairs: an entry's variables and headers, or the files of a watched folder. */
function readMembers(value: unknown, { path }: Texts, what: string, length: number): Member[] {
  return list(value, what).map((pair) => {
    const [name, digest] = list(pair, what);
    return { name: path(name, what), digest: hex(digest, what, length) };
  });
}

function readPlugin(value: unknown, { path }: Texts): InPlugin {
  const { name, version } = object(value, "a plugin");
  return { name: path(name, "a plugin"), version: version === undefined ? undefined : path(version, "a plugin") };
}

function readBlocking(value: unknown): Blocking {
  const what = "an entry's `blocking`";
  const { switches, plainKey } = object(value, what);
  return {
    switches: list(switches, what).map(
      (storedSwitch) => BLOCKING_SWITCHES.find((name) => name === storedSwitch) ?? wrong(what),
    ),
    plainKey: hex(plainKey, what, KEY_LENGTH),
  };
}

function readPath(value: unknown, what: string): string {
  return typeof value === "string" && isAbsolute(value) ? value : wrong(what);
}

function readDigests(value: unknown, what: string): string[] {
  return list(value, what).map((digest) => hex(digest, what, KEY_LENGTH));
}

function readAcceptedApprovals(value: unknown): AcceptedApprovals {
  const what = "an approvals file";
  const { paths, sha256, size, deep, approvals } = object(value, what);
  return {
    paths: list(paths, what).map((path) => readPath(path, what)),
    sha256: hex(sha256, what, 64),
    size: typeof size === "number" ? size : wrong(what),
    deep: flag(deep, what),
    approvals: readDigests(approvals, what),
  };
}

export function readFormat2({ scopes, repositories = [], roots = [], approvals = [] }: JsonObject): Baseline {
  const readScope = createScopeReader(newTexts());
  const readBranchBaseline = (storedBranch: unknown): BranchBaseline => {
    const { branch, folders, replaced = [] } = object(storedBranch, "a branch baseline");
    const roots = list(folders, "a branch baseline's `folders`").map((folder) =>
      readPath(object(folder, "a branch baseline's folder").root, "a branch baseline's `root`"),
    );
    return {
      branch: typeof branch === "string" ? branch : wrong("a branch baseline's `branch`"),
      folders: readScopes(folders, readScope).map((folder, index) => ({ ...folder, root: roots[index] ?? "" })),
      replaced: readDigests(replaced, "a branch baseline's `replaced`"),
    };
  };
  return {
    scopes: readScopes(scopes, readScope),
    repositories: list(repositories, "the list of repositories").map((repository) => {
      const { id, states } = object(repository, "a repository");
      return {
        id: readPath(id, "a repository's id"),
        states: list(states, "a repository's `states`").map(readBranchBaseline),
      };
    }),
    roots: list(roots, "the list of roots").map((root) => readPath(root, "a root")),
    approvals: list(approvals, "the list of approvals files").map(readAcceptedApprovals),
  };
}

/** Returns the function that reads one scope: first its tables, then the entries that refer to them. */
function createScopeReader(texts: Texts): Parameters<typeof readScopes>[1] {
  const emptyVia: Entry["via"] = [];
  return (storedScope, storedEntries, scope) => {
    const scanner = readScannerVersion(storedScope.rules);
    const vias = list(storedScope.via ?? [], "via").map((sources) => readVia(sources, texts));
    const hooks = list(storedScope.hooks ?? [], "hooks").map((hook) => readHookRef(hook, texts));
    const hookLists = list(storedScope.reachedBy ?? [], "reachedBy").map((indexes) =>
      list(indexes, "reachedBy").map((index) => readTableItem(hooks, index, "reachedBy")),
    );
    const fields = list(storedScope.fields ?? [], "fields").map((names) =>
      list(names, "fields").map((name) => texts.label(name, "a field")),
    );
    const acceptances = list(storedScope.accepted ?? [], "accepted").map((item) => readAcceptance(item, texts));
    const plugins = list(storedScope.plugin ?? [], "plugin").map((item) => readPlugin(item, texts));
    const entries = storedEntries.map((stored) => {
      const names = readTableItem(fields, stored.fields, "an entry's fields");
      const entry = readEntry(stored, texts, {
        fields: { names, digests: hex(stored.digests, "an entry's digests", names.length * DIGEST_LENGTH) },
        accepted: stored.accepted === undefined ? undefined : readTableItem(acceptances, stored.accepted, "accepted"),
        scope,
        key: stored.key === undefined ? undefined : hex(stored.key, "an entry's key", KEY_LENGTH),
        noun: stored.noun === undefined ? undefined : texts.label(stored.noun, "an entry's noun"),
        via: stored.via === undefined ? emptyVia : readTableItem(vias, stored.via, "via"),
        reachedBy: stored.reachedBy === undefined ? undefined : readTableItem(hookLists, stored.reachedBy, "reachedBy"),
        scanner: stored.rules === undefined ? scanner : readScannerVersion(stored.rules),
        held: stored.held === undefined ? undefined : flag(stored.held, "an entry's `held`"),
      });
      // Few entries have these fields, and a baseline can be very large, so they are set only where present.
      const { ignored, outline, sets, files, plugin, quietWhen } = stored;
      if (ignored !== undefined) entry.ignored = flag(ignored, "an entry's `ignored`");
      if (stored.cut !== undefined) entry.isCut = flag(stored.cut, "an entry's `cut`");
      if (stored.hidden !== undefined) entry.hasHiddenValue = flag(stored.hidden, "an entry's `hidden`");
      if (stored.blocking !== undefined) entry.blocking = readBlocking(stored.blocking);
      if (outline !== undefined) entry.outline = hex(outline, "an entry's `outline`", `${outline}`.length);
      if (stored.if !== undefined) entry.condition = texts.label(stored.if, "an entry's `if`");
      if (sets !== undefined) entry.members = readMembers(sets, texts, "an entry's `sets`", MEMBER_DIGEST_LENGTH);
      if (files !== undefined) entry.files = readMembers(files, texts, "an entry's files", FILE_DIGEST_LENGTH);
      if (plugin !== undefined) entry.plugin = readTableItem(plugins, plugin, "plugin");
      if (quietWhen !== undefined)
        entry.quietWhen = QUIET_WHENS.find((when) => when === quietWhen) ?? wrong("an entry's `quietWhen`");
      return entry;
    });
    const usersGaps = list(storedScope.usersGaps ?? [], "usersGaps").map((id) => hex(id, "usersGaps", ID_LENGTH));
    const isInStates =
      storedScope.inStates === undefined ? undefined : flag(storedScope.inStates, "a scope's `inStates`");
    const skip = list(storedScope.skip ?? [], "skip").map((item) =>
      typeof item === "string" && item ? item : wrong("skip"),
    );
    return { scanner, usersGaps, skip, isInStates, entries };
  };
}

/** Creates a table of distinct values, kept as JSON. `intern` adds a value if it is new, and returns its index. */
function createTable(): { rows: Map<string, number>; intern(value: unknown): number } {
  const rows = new Map<string, number>();
  return { rows, intern: (value) => memo(rows, JSON.stringify(value), () => rows.size) };
}

/** `root` is passed for a folder of a branch baseline, and is the checkout in which the folder was accepted. */
function formatScope({ scope, entries, coverage }: StoredScope, root?: string): string {
  const { deep, scanner, usersGaps = [], skip = [], isInStates } = coverage;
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
      outline: entry.outline,
      if: entry.condition,
      sets: entry.members?.map(({ name, digest }) => [name, digest]),
      files: entry.files?.map(({ name, digest }) => [name, digest]),
      plugin: entry.plugin && tables.plugin.intern({ name: entry.plugin.name, version: entry.plugin.version }),
      quietWhen: entry.quietWhen,
      blocking: entry.blocking && { switches: entry.blocking.switches, plainKey: entry.blocking.plainKey },
      deep: entry.deep,
      reachedBy: entry.reachedBy && internHookList(entry.reachedBy),
      notes: entry.notes,
      fields: tables.fields.intern(entry.fields.names),
      digests: entry.fields.digests,
      via: entry.via.length > 0 ? tables.via.intern(entry.via) : undefined,
      rules: entry.scanner === scanner ? undefined : entry.scanner,
      held: entry.held,
      cut: entry.isCut,
      hidden: entry.hasHiddenValue,
      ignored: entry.ignored,
      accepted:
        entry.accepted &&
        tables.accepted.intern({ at: entry.accepted.at, by: entry.accepted.by, note: entry.accepted.note }),
    }),
  );
  const formatSection = (name: string, rows: string[]): string =>
    `"${name}": [${rows.map((row) => `\n    ${row}`).join(",")}]`;
  const tableSections = Object.entries(tables).flatMap(([name, { rows }]) =>
    rows.size > 0 ? [formatSection(name, [...rows.keys()])] : [],
  );
  const gapsJson = usersGaps.length > 0 ? `, "usersGaps": ${JSON.stringify(usersGaps)}` : "";
  const skipJson = skip.length > 0 ? `, "skip": ${JSON.stringify(skip)}` : "";
  const branchJson = root !== undefined ? `, "root": ${JSON.stringify(root)}` : isInStates ? ', "inStates": true' : "";
  const head = `"id": ${JSON.stringify(scope.id)}, "deep": ${deep}, "rules": ${scanner}${gapsJson}${skipJson}${branchJson}`;
  return `\n  { ${[head, formatSection("entries", lines), ...tableSections].join(", ")} }`;
}

function formatRepository({ id, states }: Repository): string {
  const branchesJson = states.map(({ branch, folders, replaced }) => {
    const replacedJson = replaced.length > 0 ? `, "replaced": ${JSON.stringify(replaced)}` : "";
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
