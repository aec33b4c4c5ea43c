// Medium: a request goes to a host other than this machine.
import { findHost, isLocalHost } from "../actions/texts.ts";
import { getLineAround, type RawSignal, type Subject, selectActions, startsComment } from "./signal.ts";

/** Returns the signal for a request to an address, unless that is on this machine or unknown. */
export function toContactSignals(address: string, rest?: Pick<RawSignal, "place" | "isGuess">): RawSignal[] {
  const host = findHost(address);
  return host && !isLocalHost(host) ? [{ kind: "contacts-host", sentence: `contacts ${host}`, host, ...rest }] : [];
}

export function findContacts(subject: Subject): RawSignal[] {
  return [...selectActions(subject, "request"), ...selectActions(subject, "connect")].flatMap(({ address, place }) =>
    toContactSignals(address, { place }),
  );
}

/** Estimates the signals of a script that is not parsed: it may contact any URL that is not in a comment. */
export function guessContacts({ text }: Subject): RawSignal[] {
  if (!text.includes("://") || !/fetch\(|curl|wget|https?["'.]|request|urlopen|axios|Invoke-/.test(text)) return [];
  return [...text.matchAll(/(?:https?|wss?):\/\/[\w.:@-]{1,200}/g)]
    .filter(({ index }) => !startsComment(getLineAround(text, index).before))
    .flatMap(([url]) => toContactSignals(url, { isGuess: true }));
}
