// Reads mods. A mod is a JavaScript module that a plugin lists under `modules` in its hooks.json. It registers event
// handlers, and calls Claude Code's APIs through an object named `$`.

import { dirname, extension, resolve } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { lineCounter } from "../../parsers/position.ts";
import { listOf, lookUp, Table } from "../../parsers/value.ts";
import { contextNamedBy, type ReadContext, type SettingsFile, sourceOf } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { unknownShape } from "../shared/hooks/handler.ts";
import { runsAt } from "../shared/hooks/launch.ts";
import { abilityOfCall, abilityOfHandler, unknownAbility } from "./mod-abilities.ts";
import { type ModUse, readMod } from "./mod-source.ts";

const START_EVENTS = ["session.start", "engine.create", "plugin.register", "classic.SessionStart", "session.*", "*"];

type Located = ModUse & { file: SettingsFile };

export function* readModules(file: SettingsFile): Results {
  const found = lookUp(file.root, ["modules"]);
  if (!found) return;
  const heading = { when: "start", event: "module" } as const;
  for (const module of listOf(found.value)) {
    if (typeof module !== "string") {
      yield* unknownShape(file, heading, { ...found, value: module });
      continue;
    }
    const runs = runsAt(file.context, ["node", resolve(file.context.machine.platform, dirname(file.path), module)]);
    yield {
      kind: "finding",
      file,
      offset: found.offset,
      ...heading,
      name: module,
      type: "mod",
      fields: Table.of({ module }),
      text: `loads ${module}`,
      runs: () => runs,
      mod: unknownAbility("module"),
    };
    yield { kind: "code", file, runs, importsOnly: true, read: (sources) => findingsOf(usesIn(file, sources), module) };
  }
}

function usesIn(hooks: SettingsFile, sources: { path: string; text: string }[]): Located[] {
  let context: ReadContext | undefined;
  return sources.flatMap(({ path, text }, index) => {
    const source = sourceOf(hooks.context.machine, path, hooks.context.plugin);
    // The first source is the mod's entry module. It goes into `via`, because it imports the others.
    context ??= contextNamedBy({ ...hooks, source, context: contextNamedBy(hooks) });
    const file = { ...hooks, path, source, context, lineAt: lineCounter(text) };
    return readMod(extension(path) === "json" ? "" : text, index === 0).map((use) => ({ ...use, file }));
  });
}

/** Each registration is a finding. An API call or an unresolved use is one finding per file, even if repeated. */
function* findingsOf(uses: Located[], module: string): Results {
  const repeated = new Map<string, Located[]>();
  let startsEarly = false;
  for (const use of uses) {
    const { kind, name, filter, file, offset } = use;
    if (kind !== "registration") {
      memo(repeated, `${file.path} ${name}`, () => []).push(use);
      continue;
    }
    const when = START_EVENTS.includes(name) ? "start" : "event";
    startsEarly ||= when === "start";
    yield {
      kind: "finding",
      file,
      offset,
      when,
      event: name,
      matcher: filter,
      type: "mod",
      fields: Table.of({ module }),
      text: `on('${name}'${filter ? `, ${filter}` : ""})`,
      mod: abilityOfHandler(name),
    };
  }
  for (const [first, ...others] of repeated.values()) {
    if (!first) continue;
    const within = [...new Set([first, ...others].map((use) => use.within ?? ""))];
    // A call outside any handler may be in a function that any handler calls.
    const isEarly = within.some((event) => (event === "" ? startsEarly : START_EVENTS.includes(event)));
    const { kind, name, file, offset } = first;
    const isCall = kind === "call";
    yield {
      kind: "finding",
      file,
      offset,
      when: isEarly || !isCall ? "start" : "event",
      event: isCall ? "modCall" : "modUnresolved",
      name,
      type: "mod",
      fields: Table.of({ module, name }),
      text: isCall ? name : `not resolved: ${name}`,
      mod: isCall ? { ...abilityOfCall(name), within } : unknownAbility("doubt"),
    };
  }
}
