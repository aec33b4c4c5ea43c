// Describes, for `explain`, what a mod (a plugin's JavaScript module) can read through each event and API, and whether
// data can leave the machine that way.
import type { ModAbility } from "../../model/detail.ts";

/** Keyed by `namespace.method`, or by `namespace` for the methods that are not listed separately. */
const API_ABILITIES = new Map<string, [reads: string, sendsData: ModAbility["sendsData"], how?: string]>(
  Object.entries({
    http: ["the response from any URL", "yes", "to any address"],
    process: ["whatever a program prints", "yes", "a program can do anything you can"],
    mcp: ["an MCP tool's result", "yes", "through the server"],
    model: ["a model's response", "yes", "to the model's provider"],
    agent: ["a subagent's response", "yes", "through the model and its tools"],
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
    ui: ["what you enter in the mod's interface", "no"],
  }),
);

/** What a handler can read, by the first part of its event's name: `tool` covers `tool.call`. */
const EVENT_INPUTS = new Map(
  Object.entries({
    tool: "the tool's input and result",
    prompt: "your prompt",
    turn: "the current turn of the conversation",
    session: "the session's details",
    command: "the command's arguments",
    ui: "the interface that is being drawn",
    classic: "the same input as a hook in settings",
  }),
);

export function createUnknownAbility(part: ModAbility["part"]): ModAbility {
  return { part, reads: "unknown", sendsData: "unknown" };
}

/** Describes a call to an API such as `$.http.fetch`. */
export function describeApiCall(api: string): ModAbility {
  const [namespace = "", method = ""] = api.slice(2).split(/[.(]/);
  const [reads, sendsData, how] = API_ABILITIES.get(`${namespace}.${method}`) ??
    API_ABILITIES.get(namespace) ?? ["unknown", "unknown"];
  return { part: "call", reads, sendsData, how };
}

export function describeHandler(event: string): ModAbility {
  const [namespace = ""] = event.split(".", 1);
  const how = ["session", "ui"].includes(namespace) ? undefined : "not directly, but it can change what the agent does";
  return { part: "handler", reads: EVENT_INPUTS.get(namespace) ?? "unknown", sendsData: "no", how };
}
