// Lists the actions of a command or a script, and connects those that pass data to each other through a file.
import { memo } from "../../memo.ts";
import type { Action, ActionOf, Origin, Place, Recorder, Syntax } from "./action.ts";
import { readSourceCode } from "./expressions.ts";
import { runProgram } from "./programs.ts";
import { readShell } from "./shell.ts";
import { formatPlaceholder, hasPlaceholder, listPlaceholders } from "./texts.ts";

const MAX_NESTING = 6;
const MAX_ORIGINS = 24;
/** A bundle of several megabytes stays within these limits. Past one, a file would take minutes. */
const [MAX_STEPS, MAX_ACTIONS] = [1_000_000, 30_000];
/** The budget is counted in characters that are copied or parsed again. */
const [BASE_BUDGET, BUDGET_PER_CHARACTER] = [200_000, 10];

function createRecorder(actions: Action[], size: number): Recorder {
  const unknowns: (readonly Origin[])[] = [];
  let budget = BASE_BUDGET + BUDGET_PER_CHARACTER * size;
  const writtenTexts = new Map<string, string>();
  let [nesting, steps] = [0, 0];
  const recorder: Recorder = {
    add(action) {
      if (actions.push(action) > MAX_ACTIONS) throw new RangeError("too many actions");
      if (action.kind === "write") writtenTexts.set(action.path, action.text);
    },
    getWrittenText: (path) => writtenTexts.get(path),
    createUnknown: (origins = []) => formatPlaceholder(unknowns.push(origins) - 1),
    deriveUnknown: (texts) => recorder.createUnknown(recorder.findOrigins(texts)),
    findOrigins(texts) {
      const found = new Set<Origin>();
      for (const text of texts) {
        if (!text || !hasPlaceholder(text)) continue;
        for (const index of listPlaceholders(text))
          for (const origin of unknowns[index] ?? [])
            if (found.size < MAX_ORIGINS || origin.kind !== "file") found.add(origin);
      }
      return [...found].slice(0, 2 * MAX_ORIGINS);
    },
    readCode(text, syntax, outer, variables) {
      if (nesting >= MAX_NESTING) return "";
      nesting++;
      const start: Place = { text, offset: 0, outer: nesting > 1 ? outer : undefined };
      const output =
        syntax === "posix" || syntax === "windows"
          ? readShell(recorder, start, syntax, variables)
          : readSourceCode(recorder, start, syntax);
      nesting--;
      return output;
    },
    countStep() {
      if (++steps > MAX_STEPS) throw new RangeError("too many steps");
    },
    spend(cost) {
      budget -= cost;
      return budget > 0;
    },
  };
  return recorder;
}

/** Returns a path and the folders above it. A relative path ends with `.`, where an archive may have been unpacked. */
function listEnclosingPaths(path: string): string[] {
  const segments = path.split("/", 20);
  const paths = segments.map((_, index) => segments.slice(0, segments.length - index).join("/"));
  return /^[\w.]/.test(path) ? [...paths, "."] : paths;
}

/** Where an action uses a file, adds the origins of whatever the script writes to that file. */
function followFiles(actions: Action[]): Action[] {
  const written = new Map<string, Origin[]>();
  for (const action of actions) {
    if (action.kind !== "write") continue;
    const origins = memo(written, action.path, () => []);
    if (origins.length < MAX_ORIGINS) origins.push(...action.origins);
  }
  const expand = ({ origins }: ActionOf<"run" | "request" | "write">): Origin[] => {
    // The loop also visits the origins that it adds, so it follows a chain of copies.
    const all = new Set(origins);
    for (const origin of all) {
      if (origin.kind !== "file" || all.size > 4 * MAX_ORIGINS) continue;
      for (const path of listEnclosingPaths(origin.path)) for (const more of written.get(path) ?? []) all.add(more);
    }
    return [...all];
  };
  return written.size === 0
    ? actions
    : actions.map((action) => ("origins" in action ? { ...action, origins: expand(action) } : action));
}

/** Replaces the characters that placeholders are made of, so that a script cannot contain one. */
function dropPlaceholders(text: string): string {
  return text.replaceAll("\ue000", "\ufffd");
}

/** `code` is a script, a command line, or a program and its arguments. `variables` are those that it is started with. */
export function findActions(
  code: string | readonly string[],
  syntax: Syntax,
  variables?: Map<string, string[]>,
): Action[] {
  const actions: Action[] = [];
  const text = dropPlaceholders(typeof code === "string" ? code : code.join(" "));
  const [recorder, place] = [createRecorder(actions, text.length), { text, offset: 0 }];
  try {
    if (typeof code === "string") recorder.readCode(text, syntax, place, variables);
    else runProgram({ recorder, place, variables }, code.map(dropPlaceholders));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    actions.push({ kind: "cut-short", place });
  }
  return followFiles(actions);
}

/** Returns the offset of a place in the outermost text. Nested code is searched for, since quoting may have changed it. */
export function findOffset({ text, offset, outer }: Place): number {
  if (!outer) return offset;
  const [start = ""] = text.slice(offset, offset + 30).split(/[\n\ue000$]/, 1);
  const found = outer.text.slice(outer.offset, outer.offset + 2 * offset + 200).lastIndexOf(start);
  return findOffset({ ...outer, offset: outer.offset + (start.length < 6 ? 0 : Math.max(found, 0)) });
}
