// Computes SHA-256 digests as hexadecimal text.
import { hash } from "node:crypto";

export function sha256(data: string | Buffer): string {
  return hash("sha256", data, "hex");
}
