// Script entries: one for each file that a scope's hooks execute.
import { ScriptFiles } from "../analysis/script-files.ts";
import type { Script, Trace } from "../analysis/trace.ts";
import { traceRuns } from "../analysis/tracer.ts";
import { memo } from "../formats/memo.ts";
import { Table } from "../formats/value.ts";
import { type Host, isFailure } from "../host/host.ts";
import { type HookRecord, WHENS } from "../readers/reader.ts";
import { newPass, unreadableRecord } from "../readers/session.ts";
import { sourceOf } from "../readers/sources.ts";
import { compareText, type Reach, type ReachedScript, type Reacher, type Seen } from "./entry.ts";
import { type Safe, safe, safePath } from "./safe.ts";
import type { ScopeReading } from "./scan.ts";
import type { Seal } from "./seal.ts";

interface Use {
  /** Each name that the file is reached by, with its path. */
  names: Map<string, string>;
  hooks: Map<HookRecord, Seen>;
  /** The sources of the scripts that load it. */
  parents: Set<string>;
}

type Uses = Map<Script, Use>;

/**
 * Adds the scripts to every deep reading, and with `explain` gives every hook its reach. A file that one of the
 * user's hooks names belongs to the user's scope, whoever else names it; one that is named through a project belongs
 * to that folder. Gives the sources that folders left to the user, and the number of files read.
 */
export function addScripts(
  host: Host,
  readings: ScopeReading[],
  seal: Seal,
  explain: boolean,
): { ceded: Safe[]; count: number } {
  const files = new ScriptFiles(host);
  const userUses: Uses = new Map();
  const throughProject: [HookRecord, Seen][] = [];
  const ceded: Safe[] = [];
  const all = readings.map((reading): [ScopeReading, Uses] => {
    const { scope, deep, sealed } = reading;
    const uses: Uses = new Map();
    const isFolder = scope.kind === "folder";
    if (isFolder && !deep && !explain) return [reading, uses];
    files.beginScope();
    const hooks = [...sealed].filter(([record]) => record.runs?.length || record.observations?.length);
    const limits: HookRecord[] = [];
    const follow = (record: HookRecord, seen: Seen, project: string | undefined): Trace => {
      const trace = traceRuns(files, record.runs ?? [], project);
      if (trace.limit)
        limits.push(
          unreadableRecord({ ...record.site, deep: true }, record.path, { cause: trace.limit, fingerprint: "" }),
        );
      if (explain) seen.reach = reachOf(host, record, trace, seen.reach);
      if (deep) noteUses(host, record, seen, trace, uses, isFolder ? userUses : undefined);
      return trace;
    };
    for (const [record, seen] of hooks) {
      if (follow(record, seen, record.site.project).needsProject && !isFolder) throughProject.push([record, seen]);
    }
    if (isFolder) for (const [record, seen] of throughProject) follow(record, seen, scope.id);
    else if (scope.kind === "user") for (const [script, use] of uses) userUses.set(script, use);
    if (deep) for (const record of limits) sealed.set(record, seal(scope, record));
    return [reading, uses];
  });
  for (const [{ scope, sealed }, uses] of all) {
    for (const [script, use] of uses) {
      const [record, seen] = sealScript(script, use, (draft) => seal(scope, draft));
      sealed.set(record, seen);
      if (scope.kind === "user") ceded.push(seen.entry.source);
    }
  }
  return { ceded, count: files.count };
}

function noteUses(
  host: Host,
  record: HookRecord,
  seen: Seen,
  { scripts }: Trace,
  uses: Uses,
  userUses: Uses | undefined,
): void {
  const { plugin } = record.site;
  for (const [script, { paths, parent }] of scripts) {
    const ofUser = userUses?.get(script);
    const use = ofUser ?? memo(uses, script, () => ({ names: new Map(), hooks: new Map(), parents: new Set() }));
    use.hooks.set(record, seen);
    // A folder must not change how the user's entry is named, or it would differ from folder to folder.
    if (!ofUser) for (const path of paths) use.names.set(sourceOf(host, path, plugin), path);
    const parentPath = parent && scripts.get(parent)?.paths[0];
    if (parentPath) use.parents.add(sourceOf(host, parentPath, plugin));
  }
}

function sealScript(script: Script, use: Use, seal: (record: HookRecord) => Seen): [HookRecord, Seen] {
  const hooks = [...use.hooks].sort(
    ([a], [b]) => WHENS.indexOf(a.when) - WHENS.indexOf(b.when) || compareText(a.site.tool, b.site.tool),
  );
  const [source = "", ...aliases] = [...use.names.keys()].sort();
  const [first] = hooks[0] ?? [];
  if (!first) throw new Error("a script that no hook reaches");
  const via = new Set([...use.parents, ...hooks.flatMap(([record]) => [record.source, ...record.site.via])]);
  const site = { ...first.site, deep: true, via: [...via].sort() };
  const path = use.names.get(source) ?? script.real;
  const { content, npmName } = script;
  const record: HookRecord = isFailure(content)
    ? { ...unreadableRecord(site, path, content), source }
    : {
        when: first.when,
        event: "script",
        name: npmName,
        type: "script",
        fields: Table.of({ contents: content.sha256, links: aliases.length > 0 ? aliases : undefined }),
        text: `${content.size} bytes, sha256 ${content.sha256.slice(0, 16)}`,
        site,
        path,
        source,
        line: script.line,
        pass: newPass(),
      };
  const seen = seal(record);
  const reachers = new Map(
    hooks.map(
      ([
        ,
        {
          entry: { id, event, source },
        },
      ]): [string, Reacher] => [`${source} ${event} ${id}`, { id, event, source }],
    ),
  );
  seen.entry.reachedBy = [...reachers].sort(([a], [b]) => compareText(a, b)).map(([, reacher]) => reacher);
  seen.entry.notes = [...script.notes].sort().map((note) => safe(note));
  return [record, seen];
}

/** Adds a trace to what earlier ones, in other folders, found for the same hook. */
function reachOf(host: Host, record: HookRecord, trace: Trace, earlier: Reach | undefined): Reach {
  const nameOf = (path: string): string => sourceOf(host, path, record.site.plugin);
  const byLabel = new Map(earlier?.scripts.map((script) => [script.label, script]));
  const byScript = new Map<Script | undefined, ReachedScript>();
  for (const [script, { paths, parent }] of trace.scripts) {
    const label = safePath(
      nameOf(paths[0] ?? script.real) + (script.npmName === null ? "" : ` (npm script ${script.npmName})`),
    );
    const notes = [...script.notes, ...(isFailure(script.content) ? [`unreadable: ${script.content.cause}`] : [])];
    byScript.set(
      script,
      memo(byLabel, label, () => ({ label, notes: notes.map((note) => safe(note)), parent: byScript.get(parent) })),
    );
  }
  // A path in a variable's value is part of that value, so it is not named as missing.
  const found = [...(record.observations ?? []), ...trace.observations].filter(
    ({ kind }) => record.type !== "env" || kind !== "missing",
  );
  const observations = [
    ...(earlier?.observations ?? []),
    ...found.map(({ kind, path }) => ({ kind, source: path === undefined ? undefined : safePath(nameOf(path)) })),
  ];
  return {
    scripts: [...byLabel.values()],
    observations: [...new Map(observations.map((one) => [`${one.kind} ${one.source}`, one])).values()],
  };
}
