// Reduces a signal to the form that the baseline stores. Two signals with the same stored form are the same signal.
import { sha256 } from "../machine/sha256.ts";
import { DIGEST_LENGTH } from "../model/entry.ts";
import type { StoredSignal } from "../model/risk.ts";
import { toSafePath } from "../redact/safe.ts";
import type { FoundSignal } from "../risk/risk.ts";

/** The digest of a host that a script mentions, and may not contact. */
export const GUESS_DIGEST = "0".repeat(DIGEST_LENGTH);

/** A path's start is often unknown, so only its end counts, and whether it is in the home folder. */
function toPathKey(path: string): string {
  const end = path
    .replace(/^[~…]\//, "")
    .split("/")
    .slice(-2);
  return [...(path.startsWith("~") ? ["~"] : []), ...end].join("/");
}

export function toStoredSignal({ kind, host, path, detail = "", isGuess }: FoundSignal): StoredSignal {
  if (isGuess && host !== undefined) return { kind, host: toSafePath(host), digest: GUESS_DIGEST };
  const rest = detail + (path === undefined ? "" : toPathKey(path));
  return {
    kind,
    host: host === undefined ? undefined : toSafePath(host),
    digest: rest ? sha256(rest).slice(0, DIGEST_LENGTH) : undefined,
  };
}

export function toSignalKey({ kind, host, digest }: StoredSignal): string {
  return `${kind} ${host ?? ""} ${digest ?? ""}`;
}
