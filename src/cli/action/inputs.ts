// Reads and checks the inputs that action.yml declares. The runner passes each one as a variable named `INPUT_<NAME>`.

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { isAnchoredPattern } from "../../scan/skip-patterns.ts";
import { type FailOn, parseFailOn } from "../../workflows/revisions/fail-on.ts";

/** An input that is empty counts as not set. */
export interface Inputs {
  failOn?: FailOn;
  approved?: string;
  skip: string[];
  label?: string;
  sarif?: string;
}

function parseSkipPatterns(value = ""): string[] {
  const patterns = value.split("\n").flatMap((line) => line.trim() || []);
  for (const pattern of patterns) {
    if (pattern.startsWith("!")) throw new UserError(`the input skip has ${pattern}, but a pattern cannot be negated`);
    if (isAnchoredPattern(pattern) || pattern.startsWith("../"))
      throw new UserError(`the input skip has ${pattern}; write it relative to the repository's root, as in src/**`);
  }
  return patterns;
}

export function readInputs(machine: LocalMachine): Inputs {
  const read = (name: string): string | undefined => machine.env(`INPUT_${name.toUpperCase()}`)?.trim() || undefined;
  const readLine = (name: string): string | undefined => {
    const value = read(name);
    if (value && /[\r\n]/.test(value)) throw new UserError(`the input ${name} takes one line, not several`);
    return value;
  };
  const failOn = read("fail-on");
  return {
    failOn: failOn === undefined ? undefined : parseFailOn(failOn, "the input fail-on"),
    approved: readLine("approved"),
    skip: parseSkipPatterns(read("skip")),
    label: readLine("label"),
    sarif: readLine("sarif"),
  };
}
