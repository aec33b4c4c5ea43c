import { SCANNER_VERSION } from "../../model/scanner-version.ts";

/** Whether an entry, or a scope's coverage, was made by an older version of the scanner. */
export function isFromOlderScanner({ scannerVersion }: { scannerVersion: number }): boolean {
  return scannerVersion < SCANNER_VERSION;
}
