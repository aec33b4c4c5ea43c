// Reproducible random numbers, and the number of rounds, for property and fuzz tests.
import { IS_QUICK } from "./strength.ts";

/**
 * Creates a seeded generator (xorshift32), so that a failure can be reproduced. Set SEED to get other cases.
 * `below(n)` returns an integer from 0 to n - 1, `pick(items)` one item, and `shuffled(items)` a shuffled copy.
 */
export function createRandom(seed) {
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

/** Returns how many rounds a seeded test runs: `quick` under `npm test`, otherwise `full`. ROUNDS overrides both. */
export function countRounds({ quick, full }) {
  return Number(process.env.ROUNDS ?? (IS_QUICK ? quick : full));
}
