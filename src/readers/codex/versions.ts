// Picks the cached version of a plugin that Codex loads: `local` if it exists, and otherwise the highest.

const NUMBER = "0|[1-9]\\d*";
const PRERELEASE_PART = `(?:${NUMBER}|\\d*[A-Za-z-][\\dA-Za-z-]*)`;
const SEMANTIC_VERSION = new RegExp(
  `^(${NUMBER})\\.(${NUMBER})\\.(${NUMBER})(?:-(${PRERELEASE_PART}(?:\\.${PRERELEASE_PART})*))?(?:\\+([\\dA-Za-z-]+(?:\\.[\\dA-Za-z-]+)*))?$`,
);

function compareValues<T extends string | bigint>(a: T, b: T): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

/** Compares two versions part by part. Numbers compare by value and sort before words. A prefix sorts first. */
function compareParts(left: string[], right: string[]): number {
  const differences = left.slice(0, right.length).map((a, index) => {
    const b = right[index] ?? "";
    const [isNumber, isOtherNumber] = [/^\d+$/.test(a), /^\d+$/.test(b)];
    if (isNumber && isOtherNumber) return compareValues(BigInt(a), BigInt(b)) || a.length - b.length;
    return Number(isOtherNumber) - Number(isNumber) || compareValues(a, b);
  });
  return differences.find(Boolean) ?? left.length - right.length;
}

/** Compares as semantic versions, with the build after `+` as the tie-breaker, or as text if either is not one. */
function compareVersions(a: string, b: string): number {
  const [left, right] = [SEMANTIC_VERSION.exec(a), SEMANTIC_VERSION.exec(b)];
  if (!left || !right) return compareValues(a, b);
  const compareGroup = (group: number): number =>
    compareParts(left[group]?.split(".") ?? [], right[group]?.split(".") ?? []);
  const releaseOrder = Number(!left[4]) - Number(!right[4]);
  return compareGroup(1) || compareGroup(2) || compareGroup(3) || releaseOrder || compareGroup(4) || compareGroup(5);
}

function pickHighest(names: string[]): string | undefined {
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
export function findActiveVersions(names: string[], isLink: (name: string) => boolean): string[] {
  const validNames = names.filter((name) => /^[\w.+-]+$/.test(name) && !isLink(name));
  return [...new Set([validNames, names.filter(isVisible)].flatMap((candidates) => pickHighest(candidates) ?? []))];
}
