// Decides whether the name of a variable, option, field or header suggests that its value is a secret.

/** A quick first test. It must match every word in `PASSWORD_WORD` and `SECRET_WORD`. */
export const MAY_CONTAIN_SECRET_NAME = /token|secret|pass|key|pwd|pw\b|pat|auth|cred|cookie|sig|bearer|identified/i;

const PASSWORD_WORD = /^(?:\w*(?:secret|passw(?:or)?d|passphrase|apikey)s?|(?!by|com|sur|tres)\w+pass|pwd|pw)$/;
const SECRET_WORD =
  /^(?:\w*tokens?|\w*(?:access|private|secret|auth|license)key|key|pass|passcode|pat|auth|authorization|bearer|cred(?:ential)?s?|cookie|sig|signature)$/;
/** A name that ends in one of these words describes a secret without holding it, as `TOKEN_FILE` does. */
const HARMLESS_LAST_WORD =
  /^(?:file|path|dir|url|name|type|mode|stdin|env|helper|command|cmd|limit|count|length|size|usage|used|user|username|threshold|var|index)$/;

/**
 * How strongly a name suggests a secret.
 * - `password`: the value is hidden even if it is in plain words, which a token never is (`DB_PASSWORD`).
 * - `strong`: a compound or upper-case name for a token (`authToken`, `KEY`).
 * - `weak`: a single word that is also common in code and prose (`key`).
 */
export type NameStrength = "password" | "strong" | "weak";

/** Returns undefined if the name does not suggest a secret. */
export function rateSecretName(name: string): NameStrength | undefined {
  if (name.length > 100 || !MAY_CONTAIN_SECRET_NAME.test(name)) return undefined;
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
  const hasSecretWord = words.some((word) => SECRET_WORD.test(word));
  return hasSecretWord ? (words.length > 1 || name === name.toUpperCase() ? "strong" : "weak") : undefined;
}

/** Whether a name is that of a password itself. `SECRET_SCANNER` and `SSH_ASKPASS` name programs, and are not. */
export function isPasswordName(name: string): boolean {
  return /(?:passw(?:or)?d|passphrase|(?<!ask)pass|pwd?|secret)$/i.test(name) && rateSecretName(name) === "password";
}
