// For each mod, a table of its hooks and API calls.
import type { Seen } from "../../entries/entry.ts";
import type { Safe } from "../../entries/safe.ts";
import { memo } from "../../memo.ts";
import type { Quote } from "../phrases.ts";
import type { Block } from "./document.ts";
import { momentOf } from "./when.ts";

type Leaves = "yes" | "no" | "unknown";

/** By method, or else by noun: what an API gives the mod to read, and whether data can leave the machine by it. */
const APIS = new Map<string, [reads: string, leaves: Leaves, how?: string]>(
  Object.entries({
    http: ["any URL's answer", "yes", "to any address"],
    process: ["whatever a program prints", "yes", "a program can do anything you can"],
    mcp: ["an MCP tool's answer", "yes", "through the server"],
    model: ["a model's answer", "yes", "to the model's provider"],
    agent: ["a subagent's answer", "yes", "through the model and its tools"],
    tool: ["a tool's result", "yes", "through the agent's tools"],
    prompt: ["the prompt", "yes", "to the model's provider"],
    "command.run": ["a command's output", "yes", "through the command"],
    "command.register": ["nothing", "no"],
    "session.send": ["nothing", "yes", "to another session"],
    "session.messages": ["the conversation", "no"],
    "session.cwd": ["the current folder's name", "no"],
    "session.id": ["the session's id", "no"],
    "session.usage": ["token use and cost", "no"],
    telemetry: ["nothing", "yes", "as analytics"],
    fs: ["any file that you can read", "no"],
    "fs.write": ["nothing", "unknown", "it can write a file that something else runs or sends"],
    env: ["environment variables, which often hold secrets", "no"],
    "env.set": ["nothing", "unknown", "it can redirect the programs started later"],
    settings: ["the agent's settings", "no"],
    store: ["the plugin's own store", "no"],
    state: ["the session's state", "no"],
    clock: ["the time", "no"],
    plugin: ["the plugin's name and folder", "no"],
    ui: ["what you enter in its controls", "no"],
  }),
);

const EVENT_READS = new Map(
  Object.entries({
    tool: "the tool's input and result",
    prompt: "your prompt",
    turn: "the conversation's turn",
    session: "the session's details",
    command: "the command's arguments",
    ui: "what is being drawn",
    classic: "what a settings hook is given",
  }),
);

function apiOf(name: string): [string, Leaves, string?] {
  const [noun = "", method = ""] = name.slice(2).split(/[.(]/);
  return APIS.get(`${noun}.${method}`) ?? APIS.get(noun) ?? ["unknown", "unknown"];
}

export function modTables(all: Seen[], shown: Seen[], quote: Quote): Block[] {
  const wanted = new Set(shown.map(({ mod }) => mod?.plugin));
  const byPlugin = new Map<Safe, Seen[]>();
  for (const seen of all)
    if (seen.mod && wanted.has(seen.mod.plugin)) memo(byPlugin, seen.mod.plugin, () => []).push(seen);
  return [...byPlugin].flatMap(([plugin, members]): Block[] => [
    { kind: "section", title: `Mod ${quote(plugin)}` },
    {
      kind: "table",
      head: ["Hook or call", "When it runs", "What it can read", "Can anything leave the machine?"],
      rows: rowsOf(members, quote),
    },
  ]);
}

function rowsOf(members: Seen[], quote: Quote): string[][] {
  const of = (event: string): Seen[] => members.filter(({ entry }) => entry.event === event);
  const [modules, calls, doubts] = [of("module"), of("modCall"), of("modUnresolved")];
  const hooks = members.filter(({ entry }) => !["module", "modCall", "modUnresolved"].includes(entry.event));
  const isUnfollowed = ({ reach }: Seen): boolean =>
    !reach?.scripts.length || reach.scripts.some(({ notes }) => notes.length > 0);
  const isOpaque = doubts.length > 0 || modules.some(isUnfollowed);
  const moment = (event: Safe): string => momentOf(event) ?? `on ${quote(event)}`;
  const sends = ({ entry }: Seen): Leaves => apiOf(entry.line)[1];

  const hookRows = hooks.map(({ entry }) => {
    const sending = calls.filter((call) => sends(call) === "yes" && call.mod?.within.includes(entry.event));
    // What one handler reads, another may send later, and a handler may rewrite what the agent itself sends.
    const mayRewrite = !["session", "ui"].includes(entry.event.split(".", 1)[0] ?? "");
    const isDoubtful = isOpaque || calls.some((call) => sends(call) !== "no");
    const otherwise = isDoubtful ? "unknown" : mayRewrite ? "not by a call; it can rewrite what the agent does" : "no";
    const leaves = sending.length > 0 ? `yes: ${sending.map((call) => quote(call.entry.line)).join(", ")}` : otherwise;
    return [
      quote(entry.line),
      moment(entry.event),
      EVENT_READS.get(entry.event.split(".", 1)[0] ?? "") ?? "unknown",
      leaves,
    ];
  });
  const callRows = calls.map(({ entry, mod }) => {
    const [reads, leaves, how] = apiOf(entry.line);
    const moments = (mod?.within ?? []).map((event) => (event === "" ? "unknown: outside any handler" : moment(event)));
    return [
      quote(entry.line),
      moments.join("; "),
      reads,
      how ? `${leaves}: ${how}` : isOpaque && leaves === "no" ? "unknown" : leaves,
    ];
  });
  const unknown = [...doubts, ...modules.filter(isUnfollowed)].map(({ entry }) => {
    return [
      quote(entry.line) + (entry.event === "module" ? ", which is not followed in full" : ""),
      "unknown",
      "unknown",
      "unknown",
    ];
  });
  return [...hookRows, ...callRows, ...unknown];
}
