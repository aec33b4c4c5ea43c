// Describes when an entry runs, for the `Runs` line of `explain`.
import type { ScannedEntry } from "../../model/entry.ts";
import type { Quote } from "../phrases.ts";

export function describeWhenItRuns({ type, event, when, matcher, detail }: ScannedEntry, quote: Quote): string {
  if (type === "unreadable") return "unknown: the file cannot be read in full, so it may contain anything";
  if (type === "unknown") return "unknown: the format of this setting is not recognised";
  if (type === "switch" || type === "env") return "it is a setting, and changes how the tool runs other things";
  if (type === "script") return "whenever a hook that reaches it runs";
  if (detail?.mod?.part === "call" || detail?.mod?.part === "unresolved") return "inside the mod's handlers";
  const defaultDescriptions = {
    start: "when the tool starts",
    auto: "whenever the tool needs it, without asking",
    event: `on the tool's ${quote(event)} event`,
  };
  const description = detail?.eventDescription ?? defaultDescriptions[when];
  return matcher && matcher !== "*" ? `${description}, for ${quote(matcher)}` : description;
}
