// Reads mods. A mod is a JavaScript module that a plugin lists under `modules` in its hooks.json. It registers event
// handlers, and calls Claude Code's APIs through an object named `$`.
//
// The source is tokenised, so a mention in a comment or a string does not count. A computed event, a handler that is
// defined elsewhere, and a `$` or `on` that is aliased or passed on are `modUnresolved` findings. The source files are
// watched as scripts too, so their hashes catch whatever the tokens miss.

import { dirname, extension, resolve } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { createLineCounter } from "../../parsers/common/position.ts";
import { lookUp, Table, toList } from "../../parsers/common/value.ts";
import { createChildContext, type ReadContext, type SettingsFile, toSourceName } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { reportUnknownShape } from "../shared/hooks/handler.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { createUnknownAbility, describeApiCall, describeHandler } from "./mod-abilities.ts";
import { type ModUse, readMod } from "./mod-source.ts";

const START_EVENTS = ["session.start", "engine.create", "plugin.register", "classic.SessionStart", "session.*", "*"];

const BLOCKING_EVENTS = ["tool.call", "prompt.submit", "classic.PreToolUse", "classic.UserPromptSubmit"];

type LocatedUse = ModUse & { file: SettingsFile };

export function* readModules(file: SettingsFile): Results {
  const found = lookUp(file.root, ["modules"]);
  if (!found) return;
  const header = { when: "start", event: "module" } as const;
  for (const module of toList(found.value)) {
    if (typeof module !== "string") {
      yield* reportUnknownShape(file, header, { ...found, value: module });
      continue;
    }
    const runs = createRuns(file.context, ["node", resolve(file.context.machine.platform, dirname(file.path), module)]);
    yield {
      kind: "finding",
      file,
      offset: found.offset,
      ...header,
      name: module,
      type: "mod",
      fields: Table.of({ module }),
      text: `loads ${module}`,
      runs: () => runs,
      mod: createUnknownAbility("module"),
    };
    yield {
      kind: "code",
      file,
      runs,
      importsOnly: true,
      read: (sources) => createModFindings(findModUses(file, sources), module),
    };
  }
}

function findModUses(hookFile: SettingsFile, sources: { path: string; text: string }[]): LocatedUse[] {
  let context: ReadContext | undefined;
  return sources.flatMap(({ path, text }, index) => {
    const source = toSourceName(hookFile.context.machine, path, hookFile.context.plugin);
    // The first source is the mod's entry module. It goes into `via`, because it imports the others.
    context ??= createChildContext({ ...hookFile, source, context: createChildContext(hookFile) });
    const file = { ...hookFile, path, source, context, lineAt: createLineCounter(text) };
    return readMod(extension(path) === "json" ? "" : text, index === 0).map((use) => ({ ...use, file }));
  });
}

/** Each registration is a finding. An API call or an unresolved use is one finding per file, even if repeated. */
function* createModFindings(uses: LocatedUse[], module: string): Results {
  const usesByFileAndName = new Map<string, LocatedUse[]>();
  let hasStartHandler = false;
  for (const use of uses) {
    const { kind, name, filter, file, offset } = use;
    if (kind !== "registration") {
      memo(usesByFileAndName, `${file.path} ${name}`, () => []).push(use);
      continue;
    }
    const when = START_EVENTS.includes(name) ? "start" : "event";
    hasStartHandler ||= when === "start";
    yield {
      kind: "finding",
      file,
      offset,
      when,
      event: name,
      matcher: filter,
      canBlock: BLOCKING_EVENTS.includes(name),
      type: "mod",
      fields: Table.of({ module }),
      text: `on('${name}'${filter ? `, ${filter}` : ""})`,
      mod: describeHandler(name),
    };
  }
  for (const [first, ...others] of usesByFileAndName.values()) {
    if (!first) continue;
    const within = [...new Set([first, ...others].map((use) => use.within ?? ""))];
    // A call outside any handler may be in a function that any handler calls.
    const runsAtStart = within.some((event) => (event === "" ? hasStartHandler : START_EVENTS.includes(event)));
    const { kind, name, file, offset } = first;
    const isCall = kind === "call";
    yield {
      kind: "finding",
      file,
      offset,
      when: runsAtStart || !isCall ? "start" : "event",
      event: isCall ? "modCall" : "modUnresolved",
      name,
      type: "mod",
      fields: Table.of({ module, name }),
      text: isCall ? name : `not resolved: ${name}`,
      mod: isCall ? { ...describeApiCall(name), within } : createUnknownAbility("unresolved"),
    };
  }
}
