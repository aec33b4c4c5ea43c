// The list of all commands. Each is imported only when it is used, so that a run does not initialise the others.

import type { Command } from "./invocation/command.ts";

type CommandLoader = () => Promise<{ command: Command }>;

/** The keys are the headings of the help. */
const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, CommandLoader>>>> = {
  "Start with these": {
    audit: () => import("./commands/audit.ts"),
    accept: () => import("./commands/accept.ts"),
    init: () => import("./commands/init.ts"),
    check: () => import("./commands/check.ts"),
    review: () => import("./commands/review.ts"),
  },
  "Look closer": {
    list: () => import("./commands/list.ts"),
    explain: () => import("./commands/explain.ts"),
    find: () => import("./commands/find.ts"),
    log: () => import("./commands/log.ts"),
    watch: () => import("./commands/watch.ts"),
  },
  "Teams and CI": {
    diff: () => import("./commands/diff.ts"),
    export: () => import("./commands/export.ts"),
  },
  Maintenance: {
    doctor: () => import("./commands/doctor.ts"),
    forget: () => import("./commands/forget.ts"),
    report: () => import("./commands/report.ts"),
    guard: () => import("./commands/guard.ts"),
  },
};

export const COMMAND_LOADERS: ReadonlyMap<string, CommandLoader> = new Map(
  Object.values(COMMAND_GROUPS).flatMap(Object.entries),
);

export function loadCommandGroups(): Promise<{ heading: string; commands: Command[] }[]> {
  return Promise.all(
    Object.entries(COMMAND_GROUPS).map(async ([heading, loaders]) => {
      const modules = await Promise.all(Object.values(loaders).map((load) => load()));
      return { heading, commands: modules.map(({ command }) => command) };
    }),
  );
}
