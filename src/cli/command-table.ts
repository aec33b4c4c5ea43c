// The list of all commands. Each is imported only when it is used, so that a run does not initialise the others.

import type { Command } from "./invocation/command.ts";

type CommandLoader = () => Promise<{ command: Command }>;

/** The keys are the headings of the help. */
const COMMAND_GROUPS: Readonly<Record<string, Readonly<Record<string, CommandLoader>>>> = {
  "Detect changes": {
    check: () => import("./commands/check.ts"),
    watch: () => import("./commands/watch.ts"),
    diff: () => import("./commands/diff.ts"),
  },
  "Manage the baseline": {
    review: () => import("./commands/review.ts"),
    accept: () => import("./commands/accept.ts"),
    export: () => import("./commands/export.ts"),
    forget: () => import("./commands/forget.ts"),
  },
  "See what runs": {
    audit: () => import("./commands/audit.ts"),
    list: () => import("./commands/list.ts"),
    explain: () => import("./commands/explain.ts"),
  },
  "Search for a known hook": {
    find: () => import("./commands/find.ts"),
    log: () => import("./commands/log.ts"),
  },
  "Inspect gledach-snare's own data": {
    report: () => import("./commands/report.ts"),
    doctor: () => import("./commands/doctor.ts"),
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
