// Script entries: one for each file that a scope's hooks execute.

import { ScriptFiles } from "../analysis/script-files.ts";
import type { Script, Trace } from "../analysis/trace.ts";
import { traceRuns } from "../analysis/tracer.ts";
import { Table } from "../formats/value.ts";
import { isFailure, type Machine } from "../machine/machine.ts";
import { ancestors } from "../machine/paths.ts";
import { memo } from "../memo.ts";
import type { HookRecord, Scope } from "../readers/reader.ts";
import { newPass, unreadableRecord } from "../readers/session.ts";
import { sourceOf } from "../readers/sources.ts";
import { compareEntries, type Reacher } from "./entry.ts";
import { reachOf } from "./reach.ts";
import { safe, safePath } from "./safe.ts";
import type { ScopeReading } from "./scan.ts";
import type { Seal, Sealed } from "./seal.ts";

interface Use {
  /** Each name that the file is reached by, with its path. */
  names: Map<string, string>;
  hooks: Set<Sealed>;
  /** The sources that lead to it: scripts that load it, and the hooks' own. */
  via: Set<string>;
}

type Uses = Map<Script, Use>;

/**
 * Adds the scripts to every deep reading, and with `explain` gives every hook its reach. Gives the number of files read.
 *
 * A file that one of the user's hooks names belongs to the user's scope, whoever else names it. One that is named
 * through a project belongs to that folder or, where a folder above it leads to the same file, to that one.
 */
export function addScripts(machine: Machine, readings: ScopeReading[], seal: Seal, explain: boolean): number {
  const files = new ScriptFiles(machine);
  const usesOf = new Map<string, Uses>();
  const throughProject: Sealed[] = [];
  for (const reading of readings) {
    const { scope, deep, sealed } = reading;
    const isFolder = scope.kind === "folder";
    if (isFolder && !deep && !explain) continue;
    const uses: Uses = new Map();
    usesOf.set(scope.id, uses);
    files.beginScope();
    const follow = (hook: Sealed, project: string | undefined, owners: string[]): Trace => {
      const { record, seen } = hook;
      const trace = traceRuns(files, record.runs?.() ?? [], project);
      const limit = deep && trace.limit ? { cause: trace.limit, fingerprint: "" } : undefined;
      if (limit) sealed.push(seal(scope, unreadableRecord({ ...record.site, deep }, record.path, limit)));
      if (explain) seen.reach = reachOf(machine, record, trace, seen.reach);
      if (deep)
        noteUses(machine, hook, trace, {
          uses,
          owners: owners.flatMap((id) => usesOf.get(id) ?? []),
          ceded: reading.ceded,
        });
      return trace;
    };
    for (const hook of sealed.filter(({ record }) => record.runs)) {
      const { needsProject } = follow(hook, hook.record.site.project, isFolder ? ["user"] : []);
      if (needsProject && !isFolder) throughProject.push(hook);
    }
    if (!isFolder || throughProject.length === 0) continue;
    const owners = ["user", ...ancestors(scope.id).slice(1)];
    for (const hook of throughProject) follow(hook, scope.id, owners);
  }
  for (const { scope, sealed } of readings) {
    for (const [script, use] of usesOf.get(scope.id) ?? []) sealed.push(sealScript(scope, script, use, seal));
  }
  return files.count;
}

interface Ledger {
  uses: Uses;
  /** The scopes that have the first claim to a script, and the sources that are left to them. */
  owners: Uses[];
  ceded: Set<string>;
}

function noteUses(machine: Machine, hook: Sealed, { scripts }: Trace, { uses, owners, ceded }: Ledger): void {
  const { site, source } = hook.record;
  scripts.forEach(({ paths, parent }, script) => {
    const owned = uses.has(script) ? undefined : owners.find((owner) => owner.has(script))?.get(script);
    const use = owned ?? memo(uses, script, () => ({ names: new Map(), hooks: new Set(), via: new Set() }));
    use.hooks.add(hook);
    for (const path of paths) {
      // A folder must not change how another scope's entry is named, or it would differ from folder to folder.
      if (owned) ceded.add(safePath(sourceOf(machine, path, site.plugin)));
      else use.names.set(sourceOf(machine, path, site.plugin), path);
    }
    if (owned) return;
    const parentPath = parent && scripts.get(parent)?.paths[0];
    if (parentPath) use.via.add(sourceOf(machine, parentPath, site.plugin));
    for (const leading of site.via) use.via.add(leading);
    use.via.add(source);
  });
}

function sealScript(scope: Scope, script: Script, use: Use, seal: Seal): Sealed {
  const hooks = [...use.hooks].sort((a, b) => compareEntries(a.seen.entry, b.seen.entry));
  const earliest = hooks[0]?.record;
  if (!earliest) throw new Error("a script that no hook reaches");
  const names = [...use.names.keys()].sort();
  const source = names.shift() ?? script.real;
  const site = { ...earliest.site, deep: true, via: [...use.via].sort() };
  const path = use.names.get(source) ?? script.real;
  const { content, npmName: name, line } = script;
  let record: HookRecord;
  if (isFailure(content)) record = { ...unreadableRecord(site, path, content), source };
  else {
    const fields = new Table().set("contents", content.sha256);
    if (names.length > 0) fields.set("links", names);
    const text = `${content.size} bytes, sha256 ${content.sha256.slice(0, 16)}`;
    record = {
      when: earliest.when,
      event: "script",
      name,
      type: "script",
      fields,
      text,
      site,
      path,
      source,
      offset: 0,
      lineAt: () => line,
      pass: newPass(),
    };
  }
  const sealed = seal(scope, record);
  const reachers = new Map<string, Reacher>();
  for (const {
    seen: { entry },
  } of hooks)
    reachers.set(entry.id, { id: entry.id, event: entry.event, source: entry.source });
  sealed.seen.entry.reachedBy = [...reachers.values()];
  sealed.seen.entry.notes = [...script.notes].sort().map((note) => safe(note));
  return sealed;
}
