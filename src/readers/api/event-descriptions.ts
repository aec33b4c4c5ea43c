// The texts with which `explain` describes when an event fires.
import type { Tool } from "./tool.ts";

/** Descriptions of events that several tools have under different names. For use in `Tool.eventDescriptions`. */
export const EVENT_DESCRIPTIONS = {
  sessionStart: "when an agent session starts, before you type anything",
  sessionEnd: "when an agent session ends",
  setUp: "when the agent sets a project or a worktree up",
  folderOpen: "when the editor opens the folder",
  worktree: "when a worktree is created",
  prompt: "each time you send a prompt",
  turnEnd: "each time the agent finishes a turn",
  beforeTool: "before the agent uses a tool",
  afterTool: "after the agent has used a tool",
  beforeShell: "before the agent runs a shell command",
  afterShell: "after the agent has run a shell command",
  beforeMcp: "before the agent calls an MCP tool",
  afterMcp: "after the agent has called an MCP tool",
  beforeRead: "before the agent reads a file",
  afterEdit: "after the agent has edited a file",
  beforeCompact: "before the conversation is compacted",
  statusLine: "repeatedly, to draw the status line",
  resident: "when the tool starts, and it keeps running",
} as const;

/** The event names that most tools use, and those that the shared readers assign. */
const COMMON_EVENTS = {
  SessionStart: EVENT_DESCRIPTIONS.sessionStart,
  SessionEnd: EVENT_DESCRIPTIONS.sessionEnd,
  PreToolUse: EVENT_DESCRIPTIONS.beforeTool,
  PostToolUse: EVENT_DESCRIPTIONS.afterTool,
  PostToolUseFailure: "after a tool has failed",
  PermissionRequest: "when the agent asks for a permission",
  UserPromptSubmit: EVENT_DESCRIPTIONS.prompt,
  Stop: EVENT_DESCRIPTIONS.turnEnd,
  SubagentStart: "when a subagent starts",
  SubagentStop: "when a subagent finishes",
  PreCompact: EVENT_DESCRIPTIONS.beforeCompact,
  PostCompact: "after the conversation is compacted",
  Notification: "when the agent sends a notification",
  statusLine: EVENT_DESCRIPTIONS.statusLine,
  mcpServer: EVENT_DESCRIPTIONS.resident,
  lspServer: EVENT_DESCRIPTIONS.resident,
  monitor: EVENT_DESCRIPTIONS.resident,
  instructions: "it runs nothing itself, but an agent reads it and follows it",
  inlineShell: "when the skill or command is used, before the model sees it",
};

/** Describes when an event fires. Case and underscores are ignored, so `session_start` matches `SessionStart`. */
export function describeEvent({ eventDescriptions }: Tool, event: string): string | undefined {
  const normalize = (name: string): string => name.toLowerCase().replaceAll("_", "");
  const wanted = normalize(event);
  return Object.entries({ ...COMMON_EVENTS, ...eventDescriptions }).findLast(
    ([name]) => normalize(name) === wanted,
  )?.[1];
}
