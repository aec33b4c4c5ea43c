// Reads the hooks that git's config defines, with `hook.<name>.command` and one or more `hook.<name>.event`.
import { type Table, toStringList } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import type { SettingsFile } from "../api/read-context.ts";
import { GIT_EVENTS, toHookHeader } from "./common/events.ts";

/** The values that git reads as false. */
export const GIT_FALSE = /^(?:false|no|off|0|)$/i;

function isDisabled(config: Table, hookOrEvent: string): boolean {
  return GIT_FALSE.test(toStringList(config.get(`hook.${hookOrEvent}.enabled`)).at(-1) ?? "true");
}

/** Lists the events that a file gives to a hook. An empty value clears the ones before it. */
function listEvents(config: Table, hook: string): string[] {
  const events = toStringList(config.get(`hook.${hook}.event`));
  return [...new Set(events.slice(events.lastIndexOf("") + 1))];
}

/**
 * Converts the finding for a hook's command to one for each of git's events that the same file gives it. The finding
 * itself stays if its events are in another file, or if one of them is not git's own.
 */
export function splitByEvent(command: Finding<SettingsFile>, hook: string): Finding<SettingsFile>[] {
  const config = command.file.root;
  const events = listEvents(config, hook);
  const knownEvents = events.filter((event) => Object.hasOwn(GIT_EVENTS, event));
  const hooks = knownEvents.map((event): Finding<SettingsFile> => {
    const header = toHookHeader(event, command.name ?? undefined);
    const canBlock = header.canBlock && !isDisabled(config, hook) && !isDisabled(config, event);
    return { ...command, ...header, canBlock, rawEvent: command.event };
  });
  return events.length > 0 && events.length === knownEvents.length ? hooks : [...hooks, command];
}

/** Makes a `hook.event` switch a start entry if it names such an event, since its command may be in another file. */
export function withEarliestEvent(setting: Finding<SettingsFile>, hook: string): Finding<SettingsFile> {
  const startsEarly = listEvents(setting.file.root, hook).some((event) => toHookHeader(event).when === "start");
  return startsEarly ? { ...setting, when: "start" } : setting;
}
