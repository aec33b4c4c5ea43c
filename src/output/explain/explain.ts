// src/output/explain/ builds the output of the `explain` command. This file has the details of each entry, the tree of
// files that each event reaches, and the files that several hooks share. when.ts describes when an entry runs, mods.ts
// adds a table for each mod, and render.ts renders the result.
import { memo } from "../../memo.ts";
import type { ObservationKind, ReachedScript } from "../../model/detail.ts";
import type { Acceptance, ScannedEntry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { formatEntryLabels, formatList, type Quote } from "../phrases.ts";
import { createRemarkFormatter, type RemarkFormatter } from "../remarks.ts";
import { buildModTables } from "./mods.ts";
import type { Block, ExplainFormat } from "./render.ts";
import { describeWhenItRuns } from "./when.ts";

const MAX_SHARED_FILES = 30;

const OBSERVATIONS: Record<ObservationKind, string> = {
  missing: "the script is missing",
  download: "it pipes a download to a shell or an interpreter",
  decode: "it decodes text and runs it",
  "hidden-terminal": "the task hides its terminal",
  padded: "the command is padded with white space, which can push part of it out of view",
  "not-a-script": "an interpreter runs a file that is not named like a script",
  computed: "it decides at run time which code to run, so that code could not be followed",
};

export interface ExplainInput {
  /** Every scanned entry. The hooks that reach a shown script are looked up here. */
  all: ScannedEntry[];
  /** The entries to explain. */
  shown: ScannedEntry[];
  /** The id of each entry that is in the baseline, with who accepted it if that was recorded. */
  accepted: Map<string, Acceptance | undefined>;
}

function buildFactsBlock(
  entry: ScannedEntry,
  { accepted }: ExplainInput,
  quote: Quote,
  remarks: RemarkFormatter,
): Block {
  const { detail, lineNumber } = entry;
  const acceptance = accepted.get(entry.id);
  const acceptanceText = acceptance
    ? `by ${quote(acceptance.by)} at ${quote(acceptance.at)}${acceptance.note ? `, because: ${quote(acceptance.note)}` : ", with no note"}`
    : "yes";
  const observations = (detail?.reach?.observations ?? []).map(
    ({ kind, source }) => OBSERVATIONS[kind] + (source ? ` (${quote(source)})` : ""),
  );
  const envAndHeaderNotes = entry.envAndHeaders
    ? [`sets ${entry.envAndHeaders.map(({ name }) => quote(name)).join(", ")}`]
    : [];
  const caveats = detail?.caveat ? [detail.caveat] : [];
  return {
    kind: "facts",
    title: [`${entry.when} ${quote(entry.event)}`, ...formatEntryLabels(entry, quote)].join(", "),
    facts: [
      ["Id", entry.id],
      ["Where", `${quote(entry.source)}${lineNumber ? `:${lineNumber}` : ""}, read as ${quote(entry.tool)}`],
      ["Runs", describeWhenItRuns(entry, quote)],
      ["What", quote(detail?.fullLine ?? entry.line)],
      ["Accepted", accepted.has(entry.id) ? acceptanceText : "not yet"],
      ...[...caveats, ...envAndHeaderNotes, ...remarks.forEntryInFull(entry), ...observations].map(
        (text): [string, string] => ["Note", text],
      ),
    ],
  };
}

/** Builds the tree of events, hooks and files. A file's children are repeated only if they include a new file. */
function buildReachTree(hooks: ScannedEntry[], quote: Quote): [number, string][] {
  const byEvent = new Map<Safe, ScannedEntry[]>();
  for (const hook of hooks) memo(byEvent, hook.event, () => []).push(hook);
  const rows: [number, string][] = [];
  const drawn = new Set<Safe>();
  for (const [event, eventHooks] of byEvent) {
    rows.push([0, `event ${quote(event)}`]);
    for (const { line, detail } of eventHooks) {
      const reach = detail?.reach;
      rows.push([1, `hook ${quote(line)}`]);
      const children = new Map<ReachedScript | undefined, ReachedScript[]>();
      for (const script of reach?.scripts ?? []) memo(children, script.parent, () => []).push(script);
      // Parents come before their children in `scripts`, so a reverse pass finds every ancestor of a new file.
      const hasNewDescendant = new Set<ReachedScript | undefined>();
      for (const script of reach?.scripts.toReversed() ?? [])
        if (!drawn.has(script.label) || hasNewDescendant.has(script)) hasNewDescendant.add(script.parent);
      const stack = (children.get(undefined) ?? []).map((script): [ReachedScript, number] => [script, 2]).reverse();
      for (let next = stack.pop(); next; next = stack.pop()) {
        const [script, depth] = next;
        const scriptChildren = children.get(script) ?? [];
        const isRepeat = drawn.has(script.label) && scriptChildren.length > 0 && !hasNewDescendant.has(script);
        const notes = isRepeat ? ["as above"] : script.notes.map(quote);
        rows.push([
          depth,
          `${script.isFolder ? "code in" : "file"} ${quote(script.label)}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`,
        ]);
        drawn.add(script.label);
        if (!isRepeat) for (const child of scriptChildren.toReversed()) stack.push([child, depth + 1]);
      }
    }
  }
  return rows;
}

/** Builds a table of the files that several hooks reach, with the most widely shared first. */
function buildSharedFilesTable(hooks: ScannedEntry[], quote: Quote): Block[] {
  const hooksByFile = new Map<Safe, ScannedEntry[]>();
  for (const hook of hooks)
    for (const { label } of hook.detail?.reach?.scripts ?? []) memo(hooksByFile, label, () => []).push(hook);
  const shared = [...hooksByFile]
    .filter(([, fileHooks]) => fileHooks.length > 1)
    .sort(([, a], [, b]) => b.length - a.length);
  if (shared.length === 0) return [];
  const rows = shared.slice(0, MAX_SHARED_FILES).map(([label, fileHooks]) => {
    return [
      String(fileHooks.length),
      quote(label),
      formatList([...new Set(fileHooks.map(({ event }) => event))].map(quote), 7),
    ];
  });
  const title = `Libraries shared by most hooks${shared.length > rows.length ? ` (${rows.length} of ${shared.length})` : ""}`;
  return [
    { kind: "section", title },
    { kind: "table", head: ["Hooks", "File", "Events"], rows },
  ];
}

export function formatExplanation(input: ExplainInput, { quote, render }: ExplainFormat): string {
  const { all, shown } = input;
  const hookLists = new Set(shown.map(({ reachedBy }) => reachedBy));
  const relevantIds = new Set([...shown, ...[...hookLists].flatMap((list) => list ?? [])].map(({ id }) => id));
  const hooks = all.filter(({ id, detail }) => detail?.reach?.scripts.length && relevantIds.has(id));
  const remarks = createRemarkFormatter(quote);
  const tree: Block[] = [
    { kind: "section", title: "What each event reaches" },
    { kind: "tree", rows: buildReachTree(hooks, quote) },
  ];
  return render([
    ...shown.map((entry) => buildFactsBlock(entry, input, quote, remarks)),
    ...(hooks.length > 0 ? tree : []),
    ...buildSharedFilesTable(hooks, quote),
    ...buildModTables(all, shown, quote),
  ]);
}
