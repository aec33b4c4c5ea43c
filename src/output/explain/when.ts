// When an entry runs, in plain words.
import type { Entry } from "../../entries/entry.ts";
import type { Quote } from "../phrases.ts";

/** By event, in lower case and without underscores, so that one row serves every tool's spelling. */
const MOMENTS = new Map(
  Object.entries({
    "sessionstart session.start classic.sessionstart": "when an agent session starts, before you type anything",
    "sessionend session.end": "when an agent session ends",
    setup: "when the agent sets a project or a worktree up",
    cleanup: "when a worktree is removed",
    instructionsloaded: "when the agent loads its instruction files, first at the start of a session",
    "folderopen workspaceopen": "when the editor opens the folder",
    "worktreecreated worktreecreate postsetupworktree setup-worktree setup-worktree-unix setup-worktree-windows":
      "when a worktree is created",
    dependson: "before a task that depends on it and starts by itself",
    "pretooluse beforetool tool.call": "before the agent uses a tool",
    "posttooluse aftertool": "after the agent has used a tool",
    posttoolusefailure: "after a tool has failed",
    permissionrequest: "when the agent asks for a permission",
    "userpromptsubmit userpromptsubmitted beforesubmitprompt preuserprompt beforeagent prompt.submit":
      "each time you send a prompt",
    "stop afteragent agentstop afteragentresponse notify turn.complete": "each time the agent finishes a turn",
    "turn.start": "each time the agent starts a turn",
    "turn.step": "on each request to the model",
    "ui.render": "each time the interface is drawn",
    "command.run": "when a slash command is run",
    subagentstart: "when a subagent starts",
    subagentstop: "when a subagent finishes",
    "precompact precompress": "before the conversation is compacted",
    postcompact: "after the conversation is compacted",
    notification: "when the agent sends a notification",
    "beforeshellexecution preruncommand": "before the agent runs a shell command",
    "aftershellexecution postruncommand": "after the agent has run a shell command",
    "beforemcpexecution premcptooluse": "before the agent calls an MCP tool",
    "aftermcpexecution postmcptooluse": "after the agent has called an MCP tool",
    "beforereadfile prereadcode": "before the agent reads a file",
    "afterfileedit postwritecode": "after the agent has edited a file",
    "statusline subagentstatusline ui.statusline": "again and again, to draw the status line",
    filesuggestion: "as you type a file name",
    "mcpserver lspserver monitor module": "with the tool, and it stays running",
    initializecommand: "on this machine, each time the dev container is created or started",
    inlineshell: "when the skill or command is used, before the model sees it",
  }).flatMap(([events, words]) => events.split(" ").map((event): [string, string] => [event, words])),
);

export function momentOf(event: string): string | undefined {
  return MOMENTS.get(event.toLowerCase().replaceAll("_", ""));
}

export function whenItRuns({ type, event, when, matcher }: Entry, quote: Quote): string {
  if (type === "unreadable") return "unknown: the file cannot be read in full, so it may hold anything";
  if (type === "unknown") return "unknown: this is not in a shape that is understood";
  if (type === "switch" || type === "env") return "it is a setting, and changes how the tool runs other things";
  if (type === "script") return "whenever a hook that reaches it does";
  if (type === "mod" && (event === "modCall" || event === "modUnresolved")) return "inside the mod's handlers";
  const general = {
    start: "when the tool starts",
    auto: "whenever the tool needs it, without asking",
    event: `on the tool's ${quote(event)} event`,
  };
  const moment = momentOf(event) ?? general[when];
  return matcher && matcher !== "*" ? `${moment}, for ${quote(matcher)}` : moment;
}
