// Which folders need not be scanned again.
import { ancestors } from "../machine/paths.ts";
import { type Footprint, type Holds, type Print, whenUserHolds } from "./footprint.ts";

/** Those of `folders` whose answers are the same, and that lean on none that is going to be scanned. */
export function reusable(footprint: Footprint, folders: readonly string[], holds: Holds): Print[] {
  const ties = new Map(footprint.folders.map(({ id, tie }) => [id, tie]));
  const unbound = (): Print[] | undefined => {
    const left = new Map(footprint.folders.filter(holds).map((print) => [print.id, print]));
    for (let before = 0; left.size !== before; ) {
      before = left.size;
      const places = new Set(folders.flatMap((id) => (left.has(id) ? [] : [id, ties.get(id) || id])));
      const holders = new Set([...places].flatMap(ancestors));
      const isTied = (tie: string): boolean =>
        tie === "" || holders.has(tie) || ancestors(tie).some((folder) => places.has(folder));
      for (const { id, borrows, tie } of left.values())
        if (borrows.some((lender) => !left.has(lender)) || (tie !== undefined && isTied(tie))) left.delete(id);
    }
    return left.size > 0 && footprint.user.borrows.every((lender) => left.has(lender)) ? [...left.values()] : undefined;
  };
  return whenUserHolds(footprint, holds, unbound) ?? [];
}
