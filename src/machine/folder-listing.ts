// Derives the results of `list`, `subfolders` and a filtered `browse` from one full listing of a folder.
import { type Failure, type Inside, isFailure } from "./machine.ts";
import { narrowed } from "./paths.ts";

type BrowseResult = Inside | Failure | undefined;

/** Keeps all subfolders, and only the other names that match `wanted`. */
export function narrowedInside(listing: BrowseResult, wanted: RegExp | undefined): BrowseResult {
  return wanted && listing && !isFailure(listing) ? { ...listing, others: narrowed(listing.others, wanted) } : listing;
}

export function subfoldersIn(listing: BrowseResult, includeLinks = false): string[] {
  return listing && !isFailure(listing) ? listing.folders.concat(includeLinks ? listing.irregular : []).sort() : [];
}

export function namesInside(listing: BrowseResult, wanted?: RegExp): string[] | Failure | undefined {
  return listing && !isFailure(listing) ? narrowed(listing.folders.concat(listing.others), wanted).sort() : listing;
}
