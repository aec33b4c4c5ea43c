// A Claude Code mod: `modules` in a plugin's hooks.json names source that registers handlers and calls APIs on `$`.
import { type ModFinding, readMod } from "../../analysis/mod.ts";
import { ScriptFiles } from "../../analysis/script-files.ts";
import { traceRuns } from "../../analysis/tracer.ts";
import { lineCounter } from "../../formats/position.ts";
import { listOf, lookUp, Table } from "../../formats/value.ts";
import { dirname, extension, resolve } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { addUnknown } from "../handler.ts";
import { runsAt } from "../launch.ts";
import type { Draft, SettingsFile, Site } from "../reader.ts";
import { add, mayFollow, onwardFrom } from "../session.ts";
import { sourceOf } from "../sources.ts";

const START_EVENTS = ["session.start", "engine.create", "plugin.register", "classic.SessionStart", "session.*", "*"];

interface Located extends ModFinding {
  file: SettingsFile;
}

export function readModules(hooks: SettingsFile): void {
  const found = lookUp(hooks.root, ["modules"]);
  if (!found) return;
  const { machine } = hooks.site.session;
  const files = new ScriptFiles(machine);
  for (const module of listOf(found.value)) {
    if (typeof module !== "string") addUnknown(hooks, { when: "start", event: "module" }, { ...found, value: module });
    if (typeof module !== "string" || !mayFollow(hooks.site, hooks.path)) continue;
    const runs = runsAt(hooks.site, ["node", resolve(machine.platform, dirname(hooks.path), module)]);
    const fields = Table.of({ module });
    const mod = { type: "mod", name: module };
    add(hooks, {
      ...mod,
      when: "start",
      event: "module",
      fields,
      text: `loads ${module}`,
      offset: found.offset,
      runs: () => runs,
    });
    const findings: Located[] = [];
    let site: Site | undefined;
    for (const [script, { paths, parent }] of traceRuns(files, runs, hooks.site.project).scripts) {
      const [path = ""] = paths;
      const source = sourceOf(machine, path, hooks.site.plugin);
      // The first file is the module itself, which leads to the others.
      site ??= onwardFrom({ ...hooks, source, site: onwardFrom(hooks) });
      const text = extension(path) === "json" ? "" : files.text(script);
      const file = { ...hooks, path, source, site, lineAt: lineCounter(text) };
      for (const finding of readMod(text, parent === undefined)) findings.push({ ...finding, file });
    }
    addFindings(findings, module);
  }
}

/** Every registration is an entry. An API or a doubt is one entry for each file it is in, however often it occurs. */
function addFindings(findings: Located[], module: string): void {
  const events = findings.filter(({ kind }) => kind === "registration").map(({ name }) => name);
  const repeated = new Map<string, Located[]>();
  for (const finding of findings) {
    const { kind, name, filter, file, offset } = finding;
    if (kind !== "registration") {
      memo(repeated, `${file.path} ${name}`, () => []).push(finding);
      continue;
    }
    const text = `on('${name}'${filter ? `, ${filter}` : ""})`;
    const when = START_EVENTS.includes(name) ? "start" : "event";
    add(file, {
      when,
      event: name,
      matcher: filter,
      type: "mod",
      fields: Table.of({ module }),
      text,
      offset,
      within: [],
    });
  }
  const startsEarly = events.some((event) => START_EVENTS.includes(event));
  for (const [first, ...others] of repeated.values()) {
    if (!first) continue;
    const within = [...new Set([first, ...others].map((finding) => finding.within ?? ""))];
    // Outside a handler, a call may be reached from any of them.
    const isEarly = within.some((event) => (event === "" ? startsEarly : START_EVENTS.includes(event)));
    const { kind, name, file, offset } = first;
    const isCall = kind === "call";
    const what: Pick<Draft, "event" | "text"> = isCall
      ? { event: "modCall", text: name }
      : { event: "modUnresolved", text: `not resolved: ${name}` };
    add(file, {
      ...what,
      when: isEarly || !isCall ? "start" : "event",
      name,
      type: "mod",
      fields: Table.of({ module, name }),
      offset,
      within,
    });
  }
}
