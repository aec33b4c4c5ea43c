import { SCANNER_VERSION } from "../../model/scanner-version.ts";

/** Whether an entry, or a scope's coverage, was made by an older version of the scanner. */
export function isOlder({ scanner }: { scanner: number }): boolean {
  return scanner < SCANNER_VERSION;
}
