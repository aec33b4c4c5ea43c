// Derives the results of `list`, `subfolders` and a filtered `browse` from one full listing of a folder.
import { type Failure, type FolderListing, isFailure } from "./machine.ts";
import { filterNames } from "./paths.ts";

type BrowseResult = FolderListing | Failure | undefined;

/** Keeps all subfolders, and only the other names that match `wanted`. */
export function filterListing(listing: BrowseResult, wanted: RegExp | undefined): BrowseResult {
  return wanted && listing && !isFailure(listing)
    ? { ...listing, others: filterNames(listing.others, wanted) }
    : listing;
}

export function getSubfolderNames(listing: BrowseResult, includeLinks = false): string[] {
  return listing && !isFailure(listing) ? listing.folders.concat(includeLinks ? listing.irregular : []).sort() : [];
}

export function getListedNames(listing: BrowseResult, wanted?: RegExp): string[] | Failure | undefined {
  return listing && !isFailure(listing) ? filterNames(listing.folders.concat(listing.others), wanted).sort() : listing;
}
