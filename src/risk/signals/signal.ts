// What a signal's module receives and returns, and the helpers that several of them share.
import type { UnredactedSignal } from "../../readers/api/finding.ts";
import type { Action, ActionOf, Origin, Place } from "../actions/action.ts";
import { dropUnknown, findHost } from "../actions/texts.ts";
import type { SettingsPathTest } from "./settings-paths.ts";

/** A script or a command. */
export interface Subject {
  text: string;
  isCommand: boolean;
  /** The text is a command or a shell script. */
  isShell: boolean;
  actions: readonly Action[];
  /** Whether a path is that of a file from which a tool reads its hooks or servers. */
  isSettingsPath: SettingsPathTest;
}

/** A signal as its module returns it. */
export interface RawSignal extends UnredactedSignal {
  /** The script was not parsed, and may only seem to have the signal. A guess is stored, and never shown. */
  isGuess?: true;
  /** Where the evidence is. */
  place?: Place;
}

export function selectActions<Kind extends Action["kind"]>({ actions }: Subject, kind: Kind): ActionOf<Kind>[] {
  return actions.filter((action): action is ActionOf<Kind> => action.kind === kind);
}

export function selectOrigins<Kind extends Origin["kind"]>(
  { origins }: { origins: Origin[] },
  kind: Kind,
): (Origin & { kind: Kind })[] {
  return origins.filter((origin): origin is Origin & { kind: Kind } => origin.kind === kind);
}

/** Returns the host of a request. What is sent through a socket goes to the host that the script connects to. */
export function findRequestHost(subject: Subject, { address }: { address: string }): string | undefined {
  return address
    ? findHost(address)
    : selectActions(subject, "connect").flatMap((action) => findHost(action.address) ?? [])[0];
}

export function describeHost(host: string | undefined): string {
  return host ?? "a computed address";
}

/** Returns a path for a sentence, with `…` for each unknown part. */
export function describePath(path: string): string {
  return dropUnknown(path, "…")
    .replace(/^.*(?=…\/)/s, "")
    .slice(-100);
}

/** Returns the text of the line around an offset, up to 200 characters in each direction. */
export function getLineAround(text: string, offset: number): { before: string; after: string } {
  const before = text.slice(Math.max(0, offset - 200), offset);
  return {
    before: before.slice(before.lastIndexOf("\n") + 1),
    after: text.slice(offset, offset + 200).split("\n", 1)[0] ?? "",
  };
}

/** Whether the start of a line shows that the rest of it is a comment. */
export function startsComment(lineStart: string): boolean {
  return /^\s*(?:#(?!!)|\/\/|\/?\*(?!.*\*\/))|\s(?:#|\/\/) [^"'`]*$/.test(lineStart);
}

/** A statement is quoted with at most this many of its lines. */
export const MAX_JOINED_LINES = 5;

/** Whether a command or a call goes on after this line. */
export function continuesOnNextLine(line: string): boolean {
  return /[\\(,|[]$|[(,] ?\{$/.test(line);
}
