// Which folders need not be scanned again.
import { ancestors } from "../machine/paths.ts";
import { type Footprint, type Holds, isOfUse, type Print } from "./footprint.ts";

/** Those of `folders` whose answers are the same, and that lean on none that is going to be scanned. */
export function reusable(footprint: Footprint, folders: readonly string[], holds: Holds): Print[] {
  if (!isOfUse(footprint, holds)) return [];
  const ties = new Map(footprint.folders.map(({ id, tie }) => [id, tie]));
  const left = new Map(footprint.folders.filter(holds).map((print) => [print.id, print]));
  const isLent = ({ borrows }: Print): boolean => borrows.some((lender) => !left.has(lender));
  for (let before = 0; left.size !== before; ) {
    before = left.size;
    const places = new Set(folders.flatMap((id) => (left.has(id) ? [] : [id, ties.get(id) || id])));
    const holders = new Set([...places].flatMap(ancestors));
    const isTied = ({ tie }: Print): boolean =>
      tie !== undefined && (tie === "" || holders.has(tie) || ancestors(tie).some((folder) => places.has(folder)));
    for (const print of left.values()) if (isLent(print) || isTied(print)) left.delete(print.id);
  }
  return isLent(footprint.user) ? [] : [...left.values()];
}
