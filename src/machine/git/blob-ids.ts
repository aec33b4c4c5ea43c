import { createHash } from "node:crypto";

/** Whether git would store these bytes under this id. */
export function isBlob(bytes: Buffer, id: string): boolean {
  return (
    createHash(id.length === 40 ? "sha1" : "sha256")
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest("hex") === id
  );
}
