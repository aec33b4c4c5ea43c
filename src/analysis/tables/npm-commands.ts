// The subcommands of npm and the other package managers, and the package scripts that each one runs.

import { mapByName, wordSet } from "./word-lists.ts";

export const RUN_COMMANDS = wordSet("run run-script rum urn");
export const EXEC_COMMANDS = wordSet("exec dlx");
export const INSTALL_COMMANDS = wordSet("install i ci clean-install");
/** The subcommands that run a script without `run`, such as `npm test`, with the name of that script. */
export const NPM_SHORTHANDS = new Map(
  Object.entries({ test: "test", t: "test", start: "start", stop: "stop", restart: "restart" }),
);

/** The subcommands of npm that run no script. */
export const COMMANDS_WITHOUT_SCRIPTS = wordSet(
  "ls list ll view info show v outdated audit config c get set root prefix bin whoami ping doctor fund help search explain why " +
    "query cache pkg token login logout",
);

const INSTALL_STAGES = ["install", "prepublish", "prepare"];
/** The scripts that other subcommands run implicitly. A subcommand that is in no table here may run any script. */
export const LIFECYCLE_SCRIPTS = mapByName({
  "install i ci clean-install add update up upgrade uninstall remove rm dedupe prune rebuild rb link": [
    ...INSTALL_STAGES,
    "dependencies",
    "pnpm:devPreinstall",
  ],
  restart: ["stop", "start"],
  "pack publish": ["pack", "publish", "prepublishOnly", "prepare"],
  version: ["version"],
});

export function isNpmCommand(verb: string): boolean {
  return [RUN_COMMANDS, EXEC_COMMANDS, NPM_SHORTHANDS, COMMANDS_WITHOUT_SCRIPTS, LIFECYCLE_SCRIPTS].some((verbs) =>
    verbs.has(verb),
  );
}
