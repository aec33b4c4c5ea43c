// Reads the key `ai`, which maps an agent's events to lefthook's hooks. `lefthook install` writes each item into that
// agent's settings, as the command `lefthook run <hook>`.
import { memo } from "../../../../memo.ts";
import { Table, toList } from "../../../../parsers/common/value.ts";
import type { Finding } from "../../../api/finding.ts";
import type { SettingsFile } from "../../../api/read-context.ts";
import type { FindingHeader } from "../../../shared/hooks/handler.ts";
import { createRuns } from "../../../shared/hooks/handler-commands.ts";
import { valueToText } from "../../../shared/values/render.ts";
import { toHookHeader } from "../../common/events.ts";
import { markTasksAsRead, toManagerFinding } from "../manager.ts";
import type { Job } from "./jobs.ts";
import { listTables } from "./keys.ts";

/** The events that fire as an agent starts, among the agents that `ai` can name. */
const START_EVENT = /^(?:SessionStart|Setup|InstructionsLoaded|workspaceOpen)$/i;
/** How many of a hook's jobs are shown and followed with an agent's hook. Every job is an entry of its own too. */
const MAX_SHOWN_JOBS = 10;

type FileFinding = Finding<SettingsFile>;

export interface AgentHook {
  header: FindingHeader;
  /** The name of lefthook's hook. */
  hook: string;
  offset: number;
}

export function listAgentHooks({ root }: SettingsFile): AgentHook[] {
  const hooks: AgentHook[] = [];
  for (const [name, value] of listTables(root, "ai").flatMap((agents) => [...agents]))
    for (const events of toList(value).filter((item) => item instanceof Table))
      for (const [event, hook] of events)
        hooks.push({
          header: { when: START_EVENT.test(event) ? "start" : "event", event, name },
          hook: valueToText(hook ?? ""),
          offset: events.getKeyOffset(event),
        });
  return hooks;
}

/** Returns a function that gives a job's header. A job is a start entry if an agent runs its hook as it starts. */
export function createHeaderFinder(agentHooks: AgentHook[]): (job: Job) => FindingHeader {
  const startHooks = new Set(agentHooks.filter(({ header }) => header.when === "start").map(({ hook }) => hook));
  return ({ event, name }) => {
    const header = toHookHeader(event, name);
    return startHooks.has(event) ? { ...header, when: "start" } : header;
  };
}

/** Returns a function that gives the findings of a hook's first jobs. */
export function createHookLister(
  jobs: Job[],
  toFindings: (job: Job) => FileFinding[],
): (hook: string) => FileFinding[] {
  const jobsByHook = new Map<string, Job[]>();
  for (const job of jobs) memo(jobsByHook, job.event, () => []).push(job);
  const findings = new Map<string, FileFinding[]>();
  return (hook) => memo(findings, hook, () => jobsByHook.get(hook)?.flatMap(toFindings).slice(0, MAX_SHOWN_JOBS) ?? []);
}

export function toAgentHookFinding(file: SettingsFile, item: AgentHook, jobs: FileFinding[]): FileFinding {
  // Lefthook does not quote the hook's name, so it is followed as shell text.
  const command = `lefthook run ${item.hook}`;
  const runs = () => [
    ...markTasksAsRead(createRuns(file.context, command), ["lefthook"]),
    ...jobs.flatMap((job) => job.runs?.() ?? []),
  ];
  const finding = toManagerFinding(file, item.header, Table.at(item.offset).set("command", command), command, runs);
  return { ...finding, facts: jobs.map(({ text }) => `that hook runs: ${text}`) };
}
