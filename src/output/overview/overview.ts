// src/output/overview/ shortens an alarm so that it fits a terminal. Start with `formatOverview` here.
// describe-change.ts chooses the lines of one change, same-edits.ts shows a shared edit once, and folded-scripts.ts
// sums up the scripts of a plugin or repository.
//
// `check`, `diff` and `accept` use the overview on a terminal, unless `--verbose` or `--patch` is given. A command, a
// setting, an npm script, an unreadable file and anything of high risk are never folded, because `accept` counts a
// folded script as shown.
import type { Change } from "../../model/change.ts";
import type { ChangeGroup } from "../groups.ts";
import { formatCount } from "../phrases.ts";
import { describeUncomparedSignals } from "../signals.ts";
import { joinLines, type TextStyle } from "../text.ts";
import { createChangeDescriber } from "./describe-change.ts";
import { formatFoldedScripts, isFoldable, listFiles } from "./folded-scripts.ts";
import { summarizeOrigin } from "./origin.ts";
import { formatEachEditOnce } from "./same-edits.ts";

/** An alarm of up to this many changes is a plain list, with no groups and nothing folded. */
const MAX_UNGROUPED = 3;
const MAX_UNFOLDED_FILES = 6;
const MAX_UNFOLDED_LINES = 12;

function formatUnfolded(changes: readonly Change[], style: TextStyle, groupOrigin?: string): string[] {
  return formatEachEditOnce(changes.map(createChangeDescriber(style, groupOrigin)), style);
}

/** A few scripts are listed only if there is just one, or if that shows an edit and takes little room. */
function shouldFold(scripts: readonly Change[], style: TextStyle, groupOrigin: string): boolean {
  if (scripts.flatMap(listFiles).length > MAX_UNFOLDED_FILES) return true;
  if (scripts.length < 2) return false;
  const showsEdit = scripts.some(({ evidence }) => evidence?.smallEdit?.length);
  return !showsEdit || formatUnfolded(scripts, style, groupOrigin).length > MAX_UNFOLDED_LINES;
}

/** Returns the lines of a group under its heading. */
export function formatGroup(
  { name, changes }: ChangeGroup,
  style: TextStyle,
  mayFold = true,
): { lines: string[]; isFolded: boolean } {
  const origin = summarizeOrigin(changes);
  const count = style.isFirstRun
    ? formatCount(changes.length, "entry", "entries")
    : formatCount(changes.length, "change");
  const scripts = mayFold ? changes.filter(isFoldable) : [];
  const isFolded = shouldFold(scripts, style, origin);
  const lines = [
    `${style.colour ? `\x1b[1m${name}\x1b[0m` : name}: ${count}${origin && `; ${origin}`}`,
    ...formatUnfolded(isFolded ? changes.filter((change) => !isFoldable(change)) : changes, style, origin),
    ...(isFolded ? formatFoldedScripts(scripts, style) : []),
  ];
  return { lines, isFolded };
}

/** Formats the changes of an alarm, or the entries of a first run, for a terminal. */
export function formatOverview(groups: readonly ChangeGroup[], style: TextStyle, mayFold = true): string {
  const changes = groups.flatMap((group) => group.changes);
  const caveat = describeUncomparedSignals(changes);
  if (changes.length <= MAX_UNGROUPED) return joinLines([...formatUnfolded(changes, style), ...caveat]);
  const formatted = groups.map((group) => formatGroup(group, style, mayFold));
  const howToUnfold = `${style.isFirstRun ? "list --deep" : "--verbose"} shows every script`;
  const notice = formatted.some(({ isFolded }) => isFolded) ? [`Some scripts are only counted; ${howToUnfold}.`] : [];
  return formatted.map(({ lines }) => joinLines(lines)).join("\n") + joinLines([...notice, ...caveat]);
}
