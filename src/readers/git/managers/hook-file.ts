// Helpers for a hook file, shared by the hooks that git starts and those that husky starts.

import type { Finding } from "../../api/finding.ts";
import type { SettingsFile } from "../../api/read-context.ts";
import { type Results, requestOnce } from "../../api/results.ts";
import { codeFileFormat } from "../../shared/hooks/code-files.ts";
import { getHookEvent } from "../common/events.ts";
import { withLintStaged } from "./lint-staged.ts";

export const HOOK_FILE_OF_ANY_MODE = codeFileFormat((path, machine) => getHookEvent(path, machine) !== undefined);

/**
 * Reports a hook, together with the lint-staged commands that it runs. In a revision, both tracked-hooks.ts and
 * clone-settings.ts can lead to the same hook, so it is reported only once there.
 */
export function reportHook(hook: Finding<SettingsFile>): Results {
  const { context, path } = hook.file;
  const read = (): Results => withLintStaged(hook);
  return context.machine.root === undefined ? read() : requestOnce(context, ["hook", path, hook.event], read);
}
