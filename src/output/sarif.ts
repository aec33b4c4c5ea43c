// SARIF 2.1.0, one result for each change.
import { safeUri } from "../entries/safe.ts";
import type { Change } from "../model/change.ts";
import type { Safe } from "../model/safe.ts";
import { labelsOf, type Remarks, remarksWith } from "./phrases.ts";
import type { Report } from "./report.ts";

const RULES = [
  { change: "ADDED", id: "added", name: "HookAdded", text: "Something new runs by itself" },
  { change: "CHANGED", id: "changed", name: "HookChanged", text: "Something that runs by itself has changed" },
  { change: "REMOVED", id: "removed", name: "HookRemoved", text: "Something no longer runs by itself" },
];
const HELP = "A coding agent or an editor runs this without being asked. Make sure that the change is one you expect.";

export interface SarifContext {
  version: string;
  /** Files under this folder get relative URIs, which code scanning needs. Absent when sources are relative already. */
  root?: string;
  home: string;
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function literal(text: Safe): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

function uriOf({ entry, now }: Change, { root, home }: SarifContext): string {
  const uri = now?.uri ?? safeUri(root === undefined ? entry.source : entry.source.replace(/^home(?=\/)/, () => home));
  const prefix = root === undefined ? undefined : `${safeUri(root)}/`;
  if (prefix && uri.startsWith(prefix)) return uri.slice(prefix.length);
  return uri.startsWith("//") ? `file:${uri}` : uri.startsWith("/") ? `file://${uri}` : uri;
}

function resultOf(one: Change, context: SarifContext, remarks: Remarks): object {
  const { change, entry, now, old } = one;
  const ruleIndex = RULES.findIndex((rule) => rule.change === change);
  const heading = [`${change} ${entry.when} ${literal(entry.event)}`, ...labelsOf(entry, literal)].join(", ");
  const sentences = [
    `${heading}: ${literal(entry.line)}`,
    ...(now && old ? [`was ${literal(old.line)}`] : []),
    ...remarks.onChange(one),
  ];
  // What was removed has no line of its own any more.
  const region = { startLine: now?.lineNumber ?? 1 };
  return {
    ruleId: RULES[ruleIndex]?.id,
    ruleIndex,
    level: change === "REMOVED" ? "note" : entry.when === "start" ? "error" : "warning",
    message: { text: sentences.join("\n") },
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(one, context) }, region } }],
    partialFingerprints: { "entryId/v1": entry.id },
  };
}

export function reportSarif({ changes }: Report, context: SarifContext): string {
  const rules = RULES.map(({ id, name, text }) => ({
    id,
    name,
    shortDescription: { text },
    fullDescription: { text: HELP },
    help: { text: HELP },
  }));
  const remarks = remarksWith(literal);
  const log = {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "gledach-snare", version: context.version, rules } },
        results: changes.map((one) => resultOf(one, context, remarks)),
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
