// Checks bytes against a git blob id without running git.
import { createHash } from "node:crypto";

/** Whether git would store these bytes under this id. The id's length shows which hash function is used. */
export function matchesBlobId(bytes: Buffer, id: string): boolean {
  return (
    createHash(id.length === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex") === id
  );
}
