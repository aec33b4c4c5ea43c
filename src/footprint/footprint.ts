// What a scan asked, by scope, and which of that still has the same answers.
import { Stop } from "../machine/errors.ts";
import type { LocalMachine } from "../machine/local.ts";
import { memo } from "../memo.ts";
import { type Answered, askerOn } from "./questions.ts";

export interface Print {
  /** A folder's path, `USER` or `SELECTION`. */
  id: string;
  answers: Answered[];
  /** The folders from whose answers it was lent something. */
  borrows: string[];
  /** The scopes in, above or below this place have a part in its result. Empty for all scopes. */
  tie?: string;
  isDoubtful?: boolean;
}

/** The id of what was asked to choose the scopes. */
export const SELECTION = "selection";

export interface Footprint {
  /** A digest of the scopes that were chosen, and of how each was to be read. */
  plan: string;
  selection: Print;
  user: Print;
  folders: Print[];
}

export type Holds = (print: Print) => boolean;

/** Gives the function that asks a scope's questions again, once. */
export function replayOn(machine: LocalMachine): Holds {
  const ask = askerOn(machine);
  // Folders ask much the same about those above them.
  const given = new Map<string, string>();
  const verdicts = new Map<Print, boolean>();
  const replay = ({ answers, isDoubtful }: Print): boolean => {
    try {
      return !isDoubtful && answers.every(([question, answer]) => memo(given, question, ask) === answer);
    } catch (error) {
      if (error instanceof Stop) return false;
      throw error;
    }
  };
  return (print) => memo(verdicts, print, replay);
}

/** Every folder depends on the user's scopes. Of the two sides the smaller is asked first, as it may spare the other. */
function holdsWithUser({ user, folders }: Footprint, holds: Holds, foldersHold: () => boolean): boolean {
  const isUserSmaller = user.answers.length < folders.reduce((sum, { answers }) => sum + answers.length, 0);
  return (!isUserSmaller || holds(user)) && foldersHold() && holds(user);
}

export function isUnchanged(footprint: Footprint, holds: Holds): boolean {
  const { folders, selection, user } = footprint;
  if ([selection, user, ...folders].some(({ isDoubtful }) => isDoubtful)) return false;
  return holdsWithUser(footprint, holds, () => folders.every(holds)) && holds(selection);
}

/** Whether it may spare the scan of any folder. */
export function isOfUse(footprint: Footprint, holds: Holds): boolean {
  return holdsWithUser(footprint, holds, () => footprint.folders.some(holds));
}
