// The SARIF 2.1.0 format, for code scanning. Each change becomes one result, the highest risk first.

import type { Change } from "../model/change.ts";
import type { Risk } from "../model/risk.ts";
import type { Safe } from "../model/safe.ts";
import { toSafeUri } from "../redact/safe.ts";
import { createChangeDescriber, findPlace, toPlaceUri } from "./located-changes.ts";
import { toCodeSpan } from "./markdown.ts";
import { formatCount } from "./phrases.ts";
import type { Report } from "./report.ts";
import { sortByRisk } from "./signals.ts";

const RULES = [
  { change: "ADDED", id: "added", name: "HookAdded", text: "Something new runs by itself" },
  { change: "CHANGED", id: "changed", name: "HookChanged", text: "Something that runs by itself has changed" },
  { change: "REMOVED", id: "removed", name: "HookRemoved", text: "Something no longer runs by itself" },
];
const LEVELS: Record<Risk, string> = { high: "error", medium: "warning", low: "note" };
const HELP = "A coding agent or an editor runs this without being asked. Make sure that the change is one you expect.";

/** GitHub shows 5,000 results, and refuses a file of more than 10 MB once compressed. */
const MAX_RESULTS = 5000;
const MAX_REPORT_BYTES = 9_000_000;

export interface SarifContext {
  version: string;
  /** Files under this folder get relative URIs, which code scanning needs. Absent if sources are already relative. */
  root?: string;
  home: string;
}

/** Escapes text for a SARIF message, in which square brackets make a link and braces make a placeholder. */
function escapeMessageText(text: Safe): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

function getChangeUri(change: Change, fileInFolder: Safe | undefined, { root, home }: SarifContext): string {
  const uri = toPlaceUri(change, fileInFolder, root === undefined ? undefined : home);
  const prefix = root === undefined ? undefined : `${toSafeUri(root)}/`;
  if (prefix && uri.startsWith(prefix)) return uri.slice(prefix.length);
  return uri.startsWith("//") ? `file:${uri}` : uri.startsWith("/") ? `file://${uri}` : uri;
}

function toEscapedCodeSpan(text: Safe): string {
  return toCodeSpan(text).replace(/[{}]/g, "$&$&");
}

function toSarifResult(change: Change, context: SarifContext, message: object): object {
  const { change: kind, entry, assessment } = change;
  const ruleIndex = RULES.findIndex((rule) => rule.change === kind);
  const { fileInFolder, startLine } = findPlace(change);
  const artifactLocation = { uri: getChangeUri(change, fileInFolder, context) };
  return {
    ruleId: RULES[ruleIndex]?.id,
    ruleIndex,
    level: LEVELS[assessment?.risk ?? "medium"],
    message,
    locations: [{ physicalLocation: { artifactLocation, region: { startLine } } }],
    partialFingerprints: { "entryId/v1": entry.id },
  };
}

export function formatSarifReport({ changes, isRevision }: Report, context: SarifContext): string {
  const rules = RULES.map(({ id, name, text }) => ({
    id,
    name,
    shortDescription: { text },
    fullDescription: { text: HELP },
    help: { text: HELP },
  }));
  const [describeAsText, describeAsMarkdown] = [
    createChangeDescriber(escapeMessageText, isRevision),
    createChangeDescriber(toEscapedCodeSpan, isRevision),
  ];
  const results: object[] = [];
  let bytesLeft = MAX_REPORT_BYTES;
  for (const [index, change] of sortByRisk(changes).entries()) {
    const remainingCount = changes.length - index;
    const message = { text: describeAsText(change).join("\n"), markdown: describeAsMarkdown(change).join("\n\n") };
    // The 800 bytes allow for the rest of the result's JSON.
    bytesLeft -= Buffer.byteLength(message.text + message.markdown + change.entry.source) + 800;
    const isLast = bytesLeft < 0 || (index === MAX_RESULTS - 1 && remainingCount > 1);
    const text = `This is the first of ${formatCount(remainingCount, "more change")}, which are left out to stay within GitHub's limits. The text format shows everything.`;
    results.push(toSarifResult(change, context, isLast ? { text } : message));
    if (isLast) break;
  }
  const log = {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "gledach-snare", version: context.version, rules } },
        results,
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
