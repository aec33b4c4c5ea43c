import { IS_QUICK } from "./strength.ts";

/** A seeded generator (xorshift32), so that a failure can be run again. SEED picks other cases. */
export function random(seed) {
  let state = (Math.imul(seed + Number(process.env.SEED ?? 0), 2654435761) | 1) >>> 0;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % count;
  };
  const pick = (items) => items[below(items.length)];
  const shuffled = (items) =>
    items
      .map((item) => [below(1e9), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  return { below, pick, shuffled };
}

/** How many rounds a seeded test runs: `quick` under `npm test`, and otherwise `full`. ROUNDS overrides both. */
export function countRounds({ quick, full }) {
  return Number(process.env.ROUNDS ?? (IS_QUICK ? quick : full));
}
