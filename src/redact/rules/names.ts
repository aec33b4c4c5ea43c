// Whether a name is one that a secret is given.

export const MAY_HOLD_NAME = /token|secret|pass|key|pwd|pw\b|pat|auth|cred|cookie|sig|bearer|identified/i;

const PASSWORD_WORD = /^(?:\w*(?:secret|passw(?:or)?d|passphrase|apikey)s?|(?!by|com|sur|tres)\w+pass|pwd|pw)$/;
const SECRET_WORD =
  /^(?:\w*tokens?|\w*(?:access|private|secret|auth|license)key|key|pass|passcode|pat|auth|authorization|bearer|cred(?:ential)?s?|cookie|sig|signature)$/;
const HARMLESS_LAST_WORD =
  /^(?:file|path|dir|url|name|type|mode|stdin|env|helper|command|cmd|limit|count|length|size|usage|used)$/;

/**
 * A `password` may be in plain words, which a token never is. A `weak` name, such as a bare `key`, is an everyday one
 * in code and prose too.
 */
export type Strength = "password" | "strong" | "weak";

export function strengthOf(name: string): Strength | undefined {
  if (name.length > 100 || !MAY_HOLD_NAME.test(name)) return undefined;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[ _.-]+/)
    .map((word) => word.replace(/\d+$/, ""))
    .filter(Boolean);
  const isCount = words.includes("tokens") && words.some((word) => /^(?:max|total|input|output|num)$/.test(word));
  if (words[0] === "no" || isCount || HARMLESS_LAST_WORD.test(words.at(-1) ?? "")) return undefined;
  if (words.some((word) => PASSWORD_WORD.test(word))) return "password";
  if (words.length > 1 && words.at(-1) === "pass" && name.includes("_")) return "password";
  const named = words.some((word) => SECRET_WORD.test(word));
  return named ? (words.length > 1 || name === name.toUpperCase() ? "strong" : "weak") : undefined;
}
