// src/risk/ works out what a command, a setting or a script can do. Each such ability is a signal.
//
//   actions/           reads code, and lists what it reads, writes, requests and runs
//   signals/           one module for each signal, which looks for a pattern in the actions or in the text
//   flagged-lines.ts   finds the lines with high signals, for the files that are watched only for those
//   quick-filter.ts    picks what is worth parsing when there is too much to parse it all
//
// To add a signal, write its module, add it to a list below and to `SIGNAL_KINDS`, and extend the quick filter. It is of
// high risk unless `getRisk` says otherwise. docs/alarms.md describes each signal for users.
//
// A signal is something that code does, so a comment, a printed hint or a hook's list of forbidden patterns is not
// one. Being minified is not one either.
import type { Run } from "../analysis/base/trace.ts";
import { detectLanguage, isNamedLikeData } from "../analysis/tables/languages.ts";
import { extension } from "../machine/paths.ts";
import type { Risk, SignalKind } from "../model/risk.ts";
import type { Finding, FlaggedSignal, ScriptCode } from "../readers/api/finding.ts";
import type { Action, Syntax } from "./actions/action.ts";
import { findActions, findOffset } from "./actions/find-actions.ts";
import { isUrl } from "./actions/texts.ts";
import { findSuspectExcerpts } from "./quick-filter.ts";
import { findContacts, guessContacts, toContactSignals } from "./signals/contacts-host.ts";
import { findDecodeAndRun } from "./signals/decode-and-run.ts";
import { findCodeInMediaFile, findRunsOfMediaFiles, isNamedLikeMedia } from "./signals/disguised-code.ts";
import { findDownloadAndRun } from "./signals/download-and-run.ts";
import { findHiddenText, findInvisibleCharacters } from "./signals/invisible-characters.ts";
import { findLookAlikeCharacters } from "./signals/look-alike-characters.ts";
import { findPadding } from "./signals/padding.ts";
import { findPromptOptions, findPromptSettings } from "./signals/prompts-off.ts";
import { findCredentialReads } from "./signals/reads-credentials.ts";
import { findRedirectingCommands, findRedirectingSettings } from "./signals/redirect.ts";
import { findRemoteShells } from "./signals/remote-shell.ts";
import { findEnvironmentUploads } from "./signals/sends-environment.ts";
import type { SettingsPathTest } from "./signals/settings-paths.ts";
import type { RawSignal, Subject } from "./signals/signal.ts";
import { findProcessStarts, guessProcessStarts } from "./signals/starts-processes.ts";
import { findUnreadCode } from "./signals/unread-code.ts";
import { findWeakeningSettings } from "./signals/weakens-guard.ts";
import { findAutostartWrites } from "./signals/writes-autostart.ts";

const ACTION_SIGNALS = [
  findRemoteShells,
  findDownloadAndRun,
  findDecodeAndRun,
  findCredentialReads,
  findEnvironmentUploads,
  findAutostartWrites,
  findRunsOfMediaFiles,
  findRedirectingCommands,
  findPromptOptions,
  findContacts,
  findProcessStarts,
  findUnreadCode,
];
const MEDIUM_KINDS: readonly SignalKind[] = ["contacts-host", "starts-processes", "weakens-guard", "unread-code"];
/** The quick analysis always parses a short command. Of a very long one, even the full analysis parses only the start. */
const [MAX_SHORT_COMMAND_LENGTH, MAX_COMMAND_LENGTH] = [300, 100_000];
const CHARACTER_SIGNALS = [findInvisibleCharacters, findLookAlikeCharacters];
const SETTING_SIGNALS = [findRedirectingSettings, findPromptSettings, findWeakeningSettings];

/** `isFromProject` is true for what came with a project. The user may redirect their own agent, or turn its prompts off. */
export function getRisk(kind: SignalKind, isFromProject: boolean): Risk {
  if (kind === "redirect" || kind === "prompts-off") return isFromProject ? "high" : "medium";
  return MEDIUM_KINDS.includes(kind) ? "medium" : "high";
}

/** A signal whose place has been reduced to an offset in the script. A command's signals have none. */
export interface FoundSignal extends Omit<RawSignal, "place">, Pick<FlaggedSignal, "line"> {
  offset?: number;
}

function findSignals(finders: ((subject: Subject) => RawSignal[])[], subject: Subject, start?: number): FoundSignal[] {
  return finders
    .flatMap((find) => find(subject))
    .map(({ place, ...signal }) => ({
      ...signal,
      offset: place && start !== undefined ? start + findOffset(place) : undefined,
    }));
}

function listTextSignals(text: string): ((subject: Subject) => RawSignal[])[] {
  return /[^\0-\xff]/.test(text) ? [...CHARACTER_SIGNALS, findPadding] : [findPadding];
}

function findCommandActions({ command, dialect, env = [] }: Run, text: string): Action[] {
  if (text.length > MAX_COMMAND_LENGTH) {
    const start = text.slice(0, MAX_COMMAND_LENGTH);
    return [...findActions(start, dialect ?? "posix"), { kind: "cut-short", place: { text, offset: 0 } }];
  }
  // A command that is not specific to one OS may be meant for PowerShell.
  const mayBeWindows = !dialect && text === command && /powershell|pwsh|\bcmd\b|\$env:|::|new-object/i.test(text);
  return (mayBeWindows ? (["posix", "windows"] as const) : [dialect ?? "posix"]).flatMap((syntax) =>
    findActions(command, syntax, new Map(env.map(([name, value]) => [name, [value]]))),
  );
}

/** Some variables hold code: a shell expands `BASH_ENV`, and Node imports a `data:` URL in `NODE_OPTIONS`. */
function listRunsInValue(value: string): Run[] {
  if (/[= ]data:/.test(value)) return [{ command: ["node", ...value.split(/ (?=--|data:)/)] }];
  return /\$\(|`/.test(value) ? [{ command: `: "${value}"`, dialect: "posix" }] : [];
}

/**
 * Returns the signals of a hook, a task, a server or a setting. With `isQuick`, a long command is parsed only if
 * quick-filter.ts finds a suspect word in it.
 */
export function findEntrySignals(finding: Finding, isSettingsPath: SettingsPathTest, isQuick: boolean): FoundSignal[] {
  if (finding.flaggedSignals) return finding.flaggedSignals;
  const { text: line, runs, effects = [], envValues = [] } = finding;
  const toSubject = (text: string): Subject => ({ text, isCommand: true, isShell: true, actions: [], isSettingsPath });
  const findInCommand = (run: Run): FoundSignal[] => {
    const text = typeof run.command === "string" ? run.command : run.command.join(" ");
    const isSkipped = isQuick && text.length > MAX_SHORT_COMMAND_LENGTH && findSuspectExcerpts(text).length === 0;
    const subject = { ...toSubject(text), actions: isSkipped ? [] : findCommandActions(run, text) };
    return findSignals([...(isSkipped ? [guessContacts] : ACTION_SIGNALS), ...listTextSignals(text)], subject);
  };
  return [
    ...[...(runs?.() ?? []), ...envValues.flatMap(listRunsInValue)].flatMap(findInCommand),
    ...SETTING_SIGNALS.flatMap((find) => find(effects)),
    ...(isUrl(line) ? [...findSignals(CHARACTER_SIGNALS, toSubject(line)), ...toContactSignals(line)] : []),
  ];
}

/** Returns the signals of text that is not code. */
export function findProseSignals(text: string): FoundSignal[] {
  const subject = { text, isCommand: false, isShell: false, actions: [], isSettingsPath: () => false };
  return findSignals([findHiddenText], subject, 0);
}

/** Drops what does not affect how code runs. A shell ignores zero bytes, even inside a word. */
export function normalizeCode(path: string, text: string): string {
  // In a font or an image, zero bytes are what shows that the file is not code.
  return (isNamedLikeMedia(path) ? text : text.replaceAll("\0", "")).replaceAll("\r\n", "\n");
}

type ScriptName = Pick<ScriptCode, "path" | "language">;

/** Returns undefined for a file of data, which has no actions. */
function chooseSyntax({ path, language: givenTo }: ScriptName, text: string): Syntax | undefined {
  if (!givenTo && !text.startsWith("#!") && (isNamedLikeData(path) || isNamedLikeMedia(path))) return undefined;
  if (/^(?:go|rs|java|kts?|swift|dart|csx?|scala|groovy|gradle|zig)$/.test(extension(path))) return "c-like";
  const language = givenTo ?? detectLanguage(text, path);
  return language === "other" ? "ruby-like" : language;
}

/**
 * Returns the signals of a script. With `isQuick`, only the parts that quick-filter.ts picks are parsed. The medium
 * signals of the rest are estimated, and may include some that the script lacks.
 */
export function findScriptSignals(
  code: ScriptName,
  text: string,
  isSettingsPath: SettingsPathTest,
  isQuick: boolean,
): FoundSignal[] {
  const syntax = chooseSyntax(code, text);
  const isShell = syntax === "posix" || syntax === "windows";
  const subject: Subject = { text, isCommand: false, isShell, actions: [], isSettingsPath };
  const signals = findSignals([() => findCodeInMediaFile(code.path, text), ...listTextSignals(text)], subject, 0);
  if (!syntax) return signals;
  const excerpts = isQuick ? findSuspectExcerpts(text) : [{ start: 0, end: text.length }];
  const parsed = excerpts.flatMap(({ start, end }) =>
    findSignals(ACTION_SIGNALS, { ...subject, actions: findActions(text.slice(start, end), syntax) }, start),
  );
  return [...signals, ...parsed, ...(isQuick ? [...guessContacts(subject), ...guessProcessStarts(subject)] : [])];
}
