// Formats what the GitHub Action prints: annotations, and log text. The runner obeys `::name::` at the start of a line
// and `##[name]` anywhere in one, so text from a repository must be either escaped in a command or fenced off. See
// https://docs.github.com/en/actions/reference/workflows-and-actions/workflow-commands
import { randomUUID } from "node:crypto";
import type { Change } from "../model/change.ts";
import type { Risk } from "../model/risk.ts";
import { TRUNCATION_MARK, toSafePath } from "../redact/safe.ts";
import { createChangeDescriber, findPlace, toPlaceUri } from "./located-changes.ts";
import { quoteAsIs } from "./phrases.ts";
import { sortByRisk } from "./signals.ts";

export type Level = "error" | "warning" | "notice";

export interface Annotation {
  level: Level;
  message: string;
  title?: string;
  /** The path from the repository's root. */
  file?: string;
  line?: number;
}

/** The runner drops a step's further annotations of a level, and the rest of a longer message, without saying so. */
const MAX_PER_LEVEL = 10;
const MAX_MESSAGE_LENGTH = 4096;
const CUT_NOTE = `${TRUNCATION_MARK}\nThe job summary and the log have the rest.`;
const LEVELS: Record<Risk, Level> = { high: "error", medium: "warning", low: "notice" };

function escapeMessage(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}

function fitMessage(message: string): string {
  if (message.length <= MAX_MESSAGE_LENGTH) return message;
  return message.slice(0, MAX_MESSAGE_LENGTH - CUT_NOTE.length).toWellFormed() + CUT_NOTE;
}

export function formatAnnotation({ level, message, title = "gledach-snare", file, line }: Annotation): string {
  const properties = Object.entries({ file, line, title }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${escapeProperty(String(value))}`,
  );
  return `::${level} ${properties.join(",")}::${escapeMessage(fitMessage(message))}\n`;
}

/** Wraps lines so that the runner obeys no command in them. They cannot end the fence, because its token is random. */
export function fenceLogText(text: string): string {
  const token = randomUUID();
  return `::stop-commands::${token}\n${text}::${token}::\n`;
}

/**
 * Returns an annotation for each change that fits, the highest risk first. `reserved` has the level of every other
 * annotation that the step will print.
 */
export function annotateChanges(changes: readonly Change[], reserved: readonly Level[]): Annotation[] {
  const describe = createChangeDescriber(quoteAsIs, true);
  const counts = { error: 0, warning: 0, notice: 0 };
  for (const level of reserved) counts[level]++;
  return sortByRisk(changes).flatMap((change) => {
    const risk = change.assessment?.risk ?? "medium";
    const level = LEVELS[risk];
    if (++counts[level] > MAX_PER_LEVEL) return [];
    const { fileInFolder, startLine } = findPlace(change);
    return {
      level,
      // The runner copies the message into the log, whose viewer interprets `##[` at the start of a line.
      message: describe(change).join("\n- "),
      title: `gledach-snare: a change of ${risk} risk`,
      file: toSafePath(decodeURIComponent(toPlaceUri(change, fileInFolder))),
      line: startLine,
    };
  });
}
