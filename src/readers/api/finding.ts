// A hook in its raw form: something that runs, a switch, or a gap. Its text may hold secrets.
import type { Observation, Run, Script } from "../../analysis/trace.ts";
import type { Failure } from "../../machine/machine.ts";
import type { Ability } from "../../model/detail.ts";
import type { BlockingSwitch, QuietWhen, When } from "../../model/entry.ts";
import type { Gap } from "../../model/snapshot.ts";
import { Table } from "../../parsers/value.ts";
import { type Origin, type ReadContext, sourceOf } from "./read-context.ts";

export interface Finding<File extends Origin = Origin> {
  kind: "finding";
  file: File;
  offset: number;
  when: When;
  event: string;
  matcher?: string | null;
  matcherOffset?: number;
  name?: string | null;
  type: string;
  /** Everything that may decide what runs; this is what is hashed. */
  fields: Table;
  /** The same before anything harmless was left out or respelled, to check a hash that an older scanner made. */
  rawFields?: Table;
  text: string;
  /** The text is a program and its arguments, which no shell reads. */
  isWords?: boolean;
  /** A hook's `if`. */
  condition?: string;
  /** What else decides what runs, a sentence each. */
  facts?: string[];
  quietWhen?: QuietWhen;
  /** For a hook of an event that can block. They are hashed apart from `fields`, so that tightening can be quiet. */
  switches?: BlockingSwitch[];
  /** Worked out only when scripts are followed. */
  runs?: () => Run[];
  /** Why some of what it runs cannot be followed, where its reader can tell. */
  notFollowed?: string;
  /** For a variable: the values that it gives to whatever is started. */
  sets?: string[];
  /** It is only followed, and is no entry. */
  isUnlisted?: boolean;
  /** For a neighbourhood: a digest of each file, by its path there. */
  files?: Map<string, string>;
  /** For a script: it only sets variables, so its digest alone could tell a value. */
  holdsOnlyValues?: boolean;
  /** For a script that is sourced, or may be. */
  sourced?: Pick<Script, "runVariables">;
  /** For a neighbourhood: the same for each such file, by its path there. */
  sourcedFiles?: Map<string, Pick<Script, "runVariables">>;
  observations?: Observation[];
  /** For a part of a mod: what it can do, and for a call the events whose handlers make it ("" for outside any). */
  mod?: Ability & { within?: string[] };
  /** For a gap. */
  hides?: Gap["hides"];
  spares?: readonly string[];
}

/** Something at this path cannot be read. */
export function gap(context: ReadContext, path: string, { cause, fingerprint }: Failure, line = 1): Finding {
  return {
    kind: "finding",
    file: { context, path, source: sourceOf(context.machine, path, context.plugin), lineAt: () => line },
    offset: 0,
    when: "start",
    event: "unreadable",
    type: "unreadable",
    fields: Table.of({ contents: `${cause}: ${fingerprint}` }),
    text: cause,
    hides: "file",
  };
}
