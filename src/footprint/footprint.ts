// The cache of a quiet check: every question that a scan asked the machine, with a digest of its answer. While all the
// answers are the same, so is the scan's result.
import { Stop } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local.ts";
import { type Answered, askerOn } from "./questions.ts";

export interface Footprint {
  answers: Answered[];
  /** What the questions share: name patterns, and the names of files' parts. A question refers to one by its place. */
  details: string[];
}

/** Asks the questions again, until one has another answer. */
export function isUnchanged(machine: LocalMachine, { answers, details }: Footprint): boolean {
  const ask = askerOn(machine, details);
  try {
    return answers.every(([question, answer]) => ask(question) === answer);
  } catch (error) {
    if (error instanceof Stop) return false;
    throw error;
  }
}
