// Finds the lines that have signals, in a file that is watched for nothing else.
import { isAscii } from "node:buffer";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { createLineCounter, findLineEnd } from "../parsers/common/position.ts";
import type { FlaggedSignal } from "../readers/api/finding.ts";
import type { FlaggedFileKind } from "../readers/api/results.ts";
import { type FoundSignal, findProseSignals, findScriptSignals, getRisk, normalizeCode } from "./risk.ts";
import type { SettingsPathTest } from "./signals/settings-paths.ts";
import { continuesOnNextLine, MAX_JOINED_LINES } from "./signals/signal.ts";

export interface FileToSearch extends Pick<FlaggedFileKind, "contents" | "language"> {
  path: string;
  bytes: Buffer;
  isFromProject: boolean;
}

/** Returns where the statement ends that starts on the line at `start`. */
function findStatementEnd(text: string, start: number): number {
  let end = findLineEnd(text, start);
  for (
    let count = 1;
    count < MAX_JOINED_LINES && continuesOnNextLine(text.slice(Math.max(start, end - 3), end));
    count++
  )
    end = findLineEnd(text, end + 1);
  return end;
}

function addLines(signals: FoundSignal[], text: string, isCode: boolean): FlaggedSignal[] {
  const getLineNumber = createLineCounter(text);
  let [line, end] = [{ text: "", number: 0 }, -1];
  return signals
    .sort((a, b) => (a.offset ?? 0) - (b.offset ?? 0))
    .map(({ offset, ...signal }) => {
      if (offset === undefined) return signal;
      if (offset > end) {
        const start = text.lastIndexOf("\n", offset) + 1;
        end = (isCode ? findStatementEnd : findLineEnd)(text, offset);
        line = { text: text.slice(start, end).trim(), number: getLineNumber(offset) };
      }
      return { ...signal, line };
    });
}

/** Matches the start of an assignment in a POSIX shell, fish or PowerShell. */
const ASSIGNMENT = /\b[A-Z_][A-Z\d_]{0,60}=|\bset -\w{1,4} \w|\$env:\w{1,60} ?=/;

/**
 * People load their own tokens into variables in a profile. Sending one is another signal. Tests and installers write
 * settings into a folder that is not known here, and the real places are watched in any case.
 */
function isEveryday({ kind, detail, path, line }: FlaggedSignal, isFromProject: boolean): boolean {
  if (kind === "writes-autostart") return isFromProject && path?.startsWith("…") === true;
  const isOnlyRead = kind === "reads-credentials" && detail?.startsWith("reads") === true;
  return isOnlyRead && !isFromProject && ASSIGNMENT.test(line?.text ?? "");
}

/** Returns the signals of high risk, in order. A file that is too large to read in full counts too, as it may hide one. */
export function findFlaggedSignals(file: FileToSearch, isSettingsPath: SettingsPathTest): FlaggedSignal[] {
  const { path, bytes, contents, language, isFromProject } = file;
  const isCode = contents === "code";
  // Most prose is plain ASCII, which has no invisible characters and so need not be decoded.
  if (!isCode && isAscii(bytes)) return [];
  return decodeAllWays(bytes).flatMap((decoded) => {
    const text = normalizeCode(path, decoded);
    const signals = isCode
      ? findScriptSignals({ path, language }, text, isSettingsPath, false)
      : findProseSignals(text);
    const flagged = signals.filter(({ kind }) => kind === "unread-code" || getRisk(kind, isFromProject) === "high");
    return addLines(flagged, text, isCode).filter((signal) => !isEveryday(signal, isFromProject));
  });
}
