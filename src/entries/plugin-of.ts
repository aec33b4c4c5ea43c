import type { Entry } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";

/** The plugin that an entry's file is in. Format 1 does not say, but a label shows in the source. */
export function pluginOf({ plugin, source }: Entry): Safe | undefined {
  return plugin?.name ?? (/^[\w-]+-plugin:[^/]+/.exec(source)?.[0] as Safe | undefined);
}
