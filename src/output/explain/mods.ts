// Builds a table of each mod's event handlers and API calls. A mod is a plugin's module that runs inside Claude Code.
import { memo } from "../../memo.ts";
import type { EntryDetail } from "../../model/detail.ts";
import type { ScannedEntry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type { Quote } from "../phrases.ts";
import type { Block } from "./render.ts";

type ModPart = NonNullable<EntryDetail["mod"]> & { entry: ScannedEntry };

/** Builds a complete table for each plugin that has a part of a mod among `shown`. */
export function buildModTables(all: ScannedEntry[], shown: ScannedEntry[], quote: Quote): Block[] {
  const wantedPlugins = new Set(shown.map(({ detail }) => detail?.mod?.plugin));
  const byPlugin = new Map<Safe, ModPart[]>();
  for (const entry of all) {
    const mod = entry.detail?.mod;
    if (mod && wantedPlugins.has(mod.plugin)) memo(byPlugin, mod.plugin, () => []).push({ ...mod, entry });
  }
  return [...byPlugin].flatMap(([plugin, parts]): Block[] => [
    { kind: "section", title: `Mod ${quote(plugin)}` },
    {
      kind: "table",
      head: ["Hook or call", "When it runs", "What it can read", "Can anything leave the machine?"],
      rows: buildRows(parts, quote),
    },
  ]);
}

function isPartlyFollowed({ entry }: ModPart): boolean {
  const scripts = entry.detail?.reach?.scripts ?? [];
  return scripts.length === 0 || scripts.some(({ notes }) => notes.length > 0);
}

function buildRows(parts: ModPart[], quote: Quote): string[][] {
  const filterByKind = (kind: ModPart["part"]): ModPart[] => parts.filter(({ part }) => part === kind);
  const [handlers, calls] = [filterByKind("handler"), filterByKind("call")];
  const unresolved = [...filterByKind("unresolved"), ...filterByKind("module").filter(isPartlyFollowed)];
  const eventDescriptions = new Map(handlers.map(({ entry }) => [entry.event, entry.detail?.eventDescription]));
  const describeEvent = (event: Safe): string => eventDescriptions.get(event) ?? `on ${quote(event)}`;
  // One handler can store data that another sends later. So if any part might send data, no handler gets a "no".
  const maySendData = unresolved.length > 0 || calls.some(({ sendsData }) => sendsData !== "no");

  const handlerRows = handlers.map(({ entry, reads, sendsData, how }) => {
    const sendingCalls = calls.filter((call) => call.sendsData === "yes" && call.within.includes(entry.event));
    const fallback = maySendData ? "unknown" : (how ?? sendsData);
    const answer =
      sendingCalls.length > 0 ? `yes: ${sendingCalls.map((call) => quote(call.entry.line)).join(", ")}` : fallback;
    return [quote(entry.line), describeEvent(entry.event), reads, answer];
  });
  const callRows = calls.map(({ entry, within, reads, sendsData, how }) => [
    quote(entry.line),
    within.map((event) => (event === "" ? "unknown: outside any handler" : describeEvent(event))).join("; "),
    reads,
    how ? `${sendsData}: ${how}` : unresolved.length > 0 && sendsData === "no" ? "unknown" : sendsData,
  ]);
  const unresolvedRows = unresolved.map(({ entry, part, reads, sendsData }) => [
    quote(entry.line) + (part === "module" ? ", which is not followed in full" : ""),
    "unknown",
    reads,
    sendsData,
  ]);
  return [...handlerRows, ...callRows, ...unresolvedRows];
}
