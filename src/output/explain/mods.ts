// Builds a table of each mod's event handlers and API calls. A mod is a plugin's module that runs inside Claude Code.
import { memo } from "../../memo.ts";
import type { Detail } from "../../model/detail.ts";
import type { ScannedEntry } from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import type { Quote } from "../phrases.ts";
import type { Block } from "./document.ts";

type Part = NonNullable<Detail["mod"]> & { entry: ScannedEntry };

/** Builds a complete table for each plugin that has a part of a mod among `shown`. */
export function modTables(all: ScannedEntry[], shown: ScannedEntry[], quote: Quote): Block[] {
  const wanted = new Set(shown.map(({ detail }) => detail?.mod?.plugin));
  const byPlugin = new Map<Safe, Part[]>();
  for (const entry of all) {
    const mod = entry.detail?.mod;
    if (mod && wanted.has(mod.plugin)) memo(byPlugin, mod.plugin, () => []).push({ ...mod, entry });
  }
  return [...byPlugin].flatMap(([plugin, parts]): Block[] => [
    { kind: "section", title: `Mod ${quote(plugin)}` },
    {
      kind: "table",
      head: ["Hook or call", "When it runs", "What it can read", "Can anything leave the machine?"],
      rows: rowsOf(parts, quote),
    },
  ]);
}

function isUnfollowed({ entry }: Part): boolean {
  const scripts = entry.detail?.reach?.scripts ?? [];
  return scripts.length === 0 || scripts.some(({ notes }) => notes.length > 0);
}

function rowsOf(parts: Part[], quote: Quote): string[][] {
  const of = (wanted: Part["part"]): Part[] => parts.filter(({ part }) => part === wanted);
  const [handlers, calls] = [of("handler"), of("call")];
  const opaque = [...of("doubt"), ...of("module").filter(isUnfollowed)];
  const moments = new Map(handlers.map(({ entry }) => [entry.event, entry.detail?.moment]));
  const moment = (event: Safe): string => moments.get(event) ?? `on ${quote(event)}`;
  // One handler can store data that another sends later. So if any part might send data, no handler gets a "no".
  const isDoubtful = opaque.length > 0 || calls.some(({ leaves }) => leaves !== "no");

  const handlerRows = handlers.map(({ entry, reads, leaves, how }) => {
    const sending = calls.filter((call) => call.leaves === "yes" && call.within.includes(entry.event));
    const otherwise = isDoubtful ? "unknown" : (how ?? leaves);
    const answer = sending.length > 0 ? `yes: ${sending.map((call) => quote(call.entry.line)).join(", ")}` : otherwise;
    return [quote(entry.line), moment(entry.event), reads, answer];
  });
  const callRows = calls.map(({ entry, within, reads, leaves, how }) => [
    quote(entry.line),
    within.map((event) => (event === "" ? "unknown: outside any handler" : moment(event))).join("; "),
    reads,
    how ? `${leaves}: ${how}` : opaque.length > 0 && leaves === "no" ? "unknown" : leaves,
  ]);
  const opaqueRows = opaque.map(({ entry, part, reads, leaves }) => [
    quote(entry.line) + (part === "module" ? ", which is not followed in full" : ""),
    "unknown",
    reads,
    leaves,
  ]);
  return [...handlerRows, ...callRows, ...opaqueRows];
}
