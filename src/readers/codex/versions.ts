// Picks the cached version of a plugin that Codex loads: `local` if it exists, and otherwise the highest.

const NUMBER = "0|[1-9]\\d*";
const PREVIEW_PART = `(?:${NUMBER}|\\d*[A-Za-z-][\\dA-Za-z-]*)`;
const SEMANTIC = new RegExp(
  `^(${NUMBER})\\.(${NUMBER})\\.(${NUMBER})(?:-(${PREVIEW_PART}(?:\\.${PREVIEW_PART})*))?(?:\\+([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?$`,
);

function compareText<T extends string | bigint>(a: T, b: T): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

/** Compares two versions part by part. Numbers compare by value and sort before words. A prefix sorts first. */
function compareParts(left: string[], right: string[]): number {
  const differences = left.slice(0, right.length).map((a, index) => {
    const b = right[index] ?? "";
    const [isNumber, isOtherNumber] = [/^\d+$/.test(a), /^\d+$/.test(b)];
    if (isNumber && isOtherNumber) return compareText(BigInt(a), BigInt(b)) || a.length - b.length;
    return Number(isOtherNumber) - Number(isNumber) || compareText(a, b);
  });
  return differences.find(Boolean) ?? left.length - right.length;
}

/** Compares as semantic versions, with the build after `+` as the tie-breaker, or as text if either is not one. */
function compareVersions(a: string, b: string): number {
  const [left, right] = [SEMANTIC.exec(a), SEMANTIC.exec(b)];
  if (!left || !right) return compareText(a, b);
  const inGroup = (group: number): number =>
    compareParts(left[group]?.split(".") ?? [], right[group]?.split(".") ?? []);
  const releaseLast = Number(!left[4]) - Number(!right[4]);
  return inGroup(1) || inGroup(2) || inGroup(3) || releaseLast || inGroup(4) || inGroup(5);
}

function highest(names: string[]): string | undefined {
  return names.includes("local") ? "local" : names.toSorted(compareVersions).at(-1);
}

function isVisible(name: string): boolean {
  return !name.startsWith(".");
}

/**
 * Returns the one or two version folders that Codex may load. Codex skips links and names with invalid characters, so
 * such a folder must not hide the real version. If it would be the highest, it is returned too, because not every Codex
 * release is known to skip it.
 */
export function liveVersions(names: string[], isLink: (name: string) => boolean): string[] {
  const proper = names.filter((name) => /^[\w.+-]+$/.test(name) && !isLink(name));
  return [...new Set([proper, names.filter(isVisible)].flatMap((some) => highest(some) ?? []))];
}
