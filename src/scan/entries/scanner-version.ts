import { SCANNER_VERSION } from "../../model/scanner-version.ts";

/** Whether an older scanner made an entry, or a scope's coverage. */
export function isOlder({ scanner }: { scanner: number }): boolean {
  return scanner < SCANNER_VERSION;
}
