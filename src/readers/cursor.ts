// Cursor: handlers sit directly in an event's list, and `type` defaults to `command`. Hooks that are not a
// project's run in the folder of their file. The Claude Code hooks that Cursor imports are listed as Claude's.
import { listOf, lookUp, Table } from "../formats/value.ts";
import { dirname } from "../machine/paths.ts";
import { asText } from "./describe.ts";
import { CURSOR_FILE, JSON_FILE } from "./formats.ts";
import { addHelpers, isOn } from "./handler.ts";
import { type HookRules, readHooks } from "./hook-table.ts";
import { runsAt } from "./launch.ts";
import type { Reader, Root, SettingsFile } from "./reader.ts";
import { at, inHome, inSystem } from "./roots.ts";
import { add } from "./session.ts";

export const CURSOR_HOME = inHome(".cursor");

export const CURSOR_CLI: Root = {
  ...CURSOR_HOME,
  moved: [{ variable: "CURSOR_CONFIG_DIR" }, { variable: "XDG_CONFIG_HOME", append: "cursor", only: "linux" }],
};

export const CURSOR_HOOKS: HookRules = { start: ["sessionStart", "workspaceOpen"], defaultType: "command" };

function readCursorHooks(file: SettingsFile): void {
  const cwds = file.site.project === undefined ? [dirname(file.path)] : undefined;
  readHooks({ ...file, site: { ...file.site, cwds } }, CURSOR_HOOKS);
}

/** A list is shell commands; a string is a script's path, relative to this file. */
function readWorktreeSetup(file: SettingsFile): void {
  for (const event of ["setup-worktree", "setup-worktree-unix", "setup-worktree-windows"]) {
    const found = lookUp(file.root, [event]);
    if (!found || !isOn(found.value)) continue;
    const { value, offset } = found;
    const dialect = event.endsWith("windows") ? "windows" : undefined;
    const commands = listOf(value).map(asText);
    const runs = () =>
      typeof value === "string"
        ? runsAt(file.site, [`./${value}`.replace(/^\.\/(?=\/)/, "")], dialect, dirname(file.path))
        : commands.flatMap((command) => runsAt(file.site, command, dialect));
    add(file, {
      when: "auto",
      event,
      type: "command",
      fields: Table.of({ command: value }),
      text: commands.join("; "),
      offset,
      runs,
    });
  }
}

export const cursor: Reader = {
  tool: "cursor",
  title: "Cursor",
  ignores: "The rest of the CLI's configuration. `environment.json`, which runs on Cursor's machines, is not opened.",
  locations: [
    ...at(
      [
        [CURSOR_HOME, "hooks.json"],
        [CURSOR_HOME, "managed/active-team-hooks/hooks.json"],
        ["project", ".cursor/hooks.json"],
        [inSystem("/etc/cursor", "Cursor", "Cursor"), "hooks.json"],
      ],
      CURSOR_FILE,
      "hooks",
      readCursorHooks,
    ),
    ...at([[CURSOR_CLI, "cli-config.json"]], JSON_FILE, "`statusLine`", (file) => addHelpers(file, ["statusLine"])),
    ...at([["project", ".cursor/worktrees.json"]], CURSOR_FILE, "the worktree set-up commands", readWorktreeSetup),
  ],
};
