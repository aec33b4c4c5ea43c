// A file that is a hook, whether git or husky starts it.

import type { Finding } from "../api/finding.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { once, type Results } from "../api/results.ts";
import { codeFiles } from "../shared/hooks/code.ts";
import { eventOf } from "./events.ts";
import { withLintStaged } from "./managers/lint-staged.ts";

export const NAMED_FOR_EVENT = codeFiles((path, machine) => eventOf(path, machine) !== undefined);

/** In a revision, the clone's own settings may lead to a hook that has been read for any checkout. It stays one entry. */
export function listHook(hook: Finding<SettingsFile>): Results {
  const { context, path } = hook.file;
  const read = (): Results => withLintStaged(hook);
  return context.machine.root === undefined ? read() : once(context, ["hook", path, hook.event], read);
}
