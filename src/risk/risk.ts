// src/risk/ works out what a command, a setting or a script can do. Each such ability is a signal.
//
//   actions/           reads code, and lists what it reads, writes, requests and runs
//   signals/           one module for each signal, which looks for a pattern in the actions or in the text
//   quick-filter.ts    tells the files that are worth parsing when a whole machine is first accepted
//
// To add a signal, write its module, add it to a list below and to `SIGNAL_KINDS`, give it a risk in `getRisk`, and
// extend the quick filter. docs/risk.md describes each signal for users.
import { detectLanguage, isNamedLikeData } from "../analysis/tables/languages.ts";
import { extension } from "../machine/paths.ts";
import type { Risk, SignalKind } from "../model/risk.ts";
import { isBinaryFile } from "../parsers/binary-files.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import type { Finding, ScriptCode } from "../readers/api/finding.ts";
import type { Action, Syntax } from "./actions/action.ts";
import { findActions } from "./actions/find-actions.ts";
import { isUrl } from "./actions/texts.ts";
import { mayHaveHighSignal } from "./quick-filter.ts";
import type { SettingsPathTest } from "./settings-paths.ts";
import { findContacts, guessContacts, toContactSignals } from "./signals/contacts-host.ts";
import { findDecodeAndRun } from "./signals/decode-and-run.ts";
import { findCodeInMediaFile, findRunsOfMediaFiles, isNamedLikeMedia } from "./signals/disguised-code.ts";
import { findDownloadAndRun } from "./signals/download-and-run.ts";
import { findInvisibleCharacters } from "./signals/invisible-characters.ts";
import { findLookAlikeCharacters } from "./signals/look-alike-characters.ts";
import { findPadding } from "./signals/padding.ts";
import { findPromptOptions, findPromptSettings } from "./signals/prompts-off.ts";
import { findCredentialReads } from "./signals/reads-credentials.ts";
import { findRedirectingSettings, findRegistryOptions } from "./signals/redirect.ts";
import { findRemoteShells } from "./signals/remote-shell.ts";
import { findEnvironmentUploads } from "./signals/sends-environment.ts";
import type { RawSignal, Subject } from "./signals/signal.ts";
import { findProcessStarts, guessProcessStarts } from "./signals/starts-processes.ts";
import { findDisabledHooks } from "./signals/weakens-guard.ts";
import { findAutostartWrites } from "./signals/writes-autostart.ts";

const ACTION_SIGNALS = [
  findRemoteShells,
  findDownloadAndRun,
  findDecodeAndRun,
  findCredentialReads,
  findEnvironmentUploads,
  findAutostartWrites,
  findRunsOfMediaFiles,
  findRegistryOptions,
  findPromptOptions,
  findContacts,
  findProcessStarts,
];
const CHARACTER_SIGNALS = [findInvisibleCharacters, findLookAlikeCharacters];
const SETTING_SIGNALS = [findRedirectingSettings, findPromptSettings, findDisabledHooks];

/** `isFromProject` is true for what came with a project. The user may redirect their own agent, or turn its prompts off. */
export function getRisk(kind: SignalKind, isFromProject: boolean): Risk {
  if (kind === "redirect" || kind === "prompts-off") return isFromProject ? "high" : "medium";
  return kind === "contacts-host" || kind === "starts-processes" || kind === "weakens-guard" ? "medium" : "high";
}

function findSignals(subject: Subject): RawSignal[] {
  const finders = [
    ...(subject.actions.length > 0 ? ACTION_SIGNALS : []),
    ...(/[^\0-\xff]/.test(subject.text) ? CHARACTER_SIGNALS : []),
    findPadding,
  ];
  return finders.flatMap((find) => find(subject));
}

/** Returns the signals of a hook, a task, a server or a setting. */
export function findEntrySignals(
  { text, runs, effects = [], type }: Finding,
  isSettingsPath: SettingsPathTest,
): RawSignal[] {
  const commands = (runs?.() ?? []).map(({ command, dialect, env = [] }) => {
    const line = typeof command === "string" ? command : command.join(" ");
    const mayBeWindows = typeof command === "string" && /powershell|pwsh|\bcmd\b|\$env:|::|new-object/i.test(line);
    const actions = (
      dialect ? [dialect] : mayBeWindows ? (["posix", "windows"] as const) : (["posix"] as const)
    ).flatMap((syntax): Action[] => findActions(command, syntax, new Map(env.map(([name, value]) => [name, [value]]))));
    return findSignals({ text: line, isCommand: true, actions, isSettingsPath });
  });
  return [
    ...commands.flat(),
    ...(type === "unreadable" || commands.length > 0
      ? []
      : findSignals({ text: text.replace(/\s+/g, " "), isCommand: true, actions: [], isSettingsPath })),
    ...SETTING_SIGNALS.flatMap((find) => find(effects)),
    ...(isUrl(text) ? toContactSignals(text) : []),
  ].map((signal) => ({ ...signal, place: undefined }));
}

/** Returns undefined for a file of data, which has no actions. */
function detectSyntax({ path, language: givenTo }: ScriptCode, text: string): Syntax | undefined {
  if (!givenTo && !text.startsWith("#!") && (isNamedLikeData(path) || isNamedLikeMedia(path))) return undefined;
  if (/^(?:go|rs|java|kts?|swift|dart|csx?|scala|groovy|gradle|zig)$/.test(extension(path))) return "c-like";
  const language = givenTo ?? detectLanguage(text, path);
  return language === "other" ? "ruby-like" : language;
}

/**
 * Returns the signals of a script. With `isQuick`, a script that shows no sign of a high signal is not parsed. Its
 * medium signals are then estimated, and may include some that it lacks.
 */
export function findScriptSignals(
  code: ScriptCode,
  bytes: Buffer,
  isSettingsPath: SettingsPathTest,
  isQuick: boolean,
): RawSignal[] {
  if (isBinaryFile(bytes)) return [];
  return decodeAllWays(bytes).flatMap((text) => {
    const syntax = detectSyntax(code, text);
    const isSkipped = isQuick && !mayHaveHighSignal(text);
    const actions = syntax && !isSkipped ? findActions(text, syntax) : [];
    const isShell = syntax === "posix" || syntax === "windows";
    return [
      ...findCodeInMediaFile(code.path, text),
      ...findSignals({ text, isCommand: false, actions, isSettingsPath }),
      ...(syntax && isSkipped ? [...guessContacts(text), ...guessProcessStarts(text)] : []),
    ].filter(({ kind }) => !isShell || kind !== "starts-processes");
  });
}
