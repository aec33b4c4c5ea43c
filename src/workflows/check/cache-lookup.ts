// Looks for a `check` result in the scan cache. This file is in the small bundle that every check loads first, so it
// must not import the scanner, the redaction rules or the output formats.

import { areProbesUnchanged } from "../../cache/cache.ts";
import { type CacheAddress, loadScanCache } from "../../cache/cache-file.ts";
import { digestJson } from "../../cache/probes.ts";
import { disk } from "../../machine/disk.ts";
import { tryGetCurrentFolder } from "../../machine/local-machine.ts";
import { isFailure, MAX_FILE_BYTES } from "../../machine/machine.ts";
import { sha256 } from "../../machine/sha256.ts";
import { loadCheckedFolders, wereCheckedRecently } from "../../store/checked-folders.ts";
import { alarmsPath, baselinePath, readDataFile } from "../../store/data-files.ts";
import { saveLatestReport, updateReportTime } from "../../store/latest.ts";
import type { Host } from "../host.ts";

export interface CacheRequest {
  /** JSON values that tell this check from one with other options. Each variant has a cache file of its own. */
  variant: unknown[];
  /** Strings that identify the running code. A cached result is valid only for the code that produced it. */
  program: string[];
  /** Whether the result depends on the list of previously checked folders. */
  usesCheckedList: boolean;
}

export interface CachedCheck {
  /** The JSON report, with the time of the run that stored it. */
  report: Buffer;
  /** The warnings of that run, ready to print. */
  warnings: string;
}

/** This is plain data, because it is passed from one bundle to the other. */
export interface CacheLookup {
  /** The contents of baseline.json. A scan must compare with these very bytes, since the cache key covers them. */
  baselineBytes: Buffer | undefined;
  /** Where this check's result is cached. Undefined if it cannot be cached. */
  location?: CacheAddress;
  /** The cached result, if nothing that it depends on has changed. */
  hit?: CachedCheck;
}

function locateCacheFile(host: Host, request: CacheRequest, baselineBytes: Buffer): CacheAddress | undefined {
  const { machine } = host;
  const directory = host.dataDirectory();
  const variant = digestJson([machine.home, tryGetCurrentFolder(machine), ...request.variant]);
  const program = [...request.program, process.versions.node, machine.platform, machine.hostName()];
  // A quiet check closes the alarms of its scopes and a cache hit does not, so the key covers the alarms.
  const alarms = disk.read(alarmsPath(directory), 4 * MAX_FILE_BYTES);
  if (isFailure(alarms)) return undefined;
  const data = [
    sha256(baselineBytes),
    alarms && sha256(alarms),
    request.usesCheckedList && loadCheckedFolders(directory),
  ];
  return { directory, slot: variant.slice(0, 16), key: digestJson([variant, program, data]) };
}

/** Reads the baseline and validates the cached result. With no `request`, the cache is not used. */
export function lookUpCheck(host: Host, request: CacheRequest | undefined): CacheLookup {
  const directory = host.dataDirectory();
  const baselineBytes = readDataFile(baselinePath(directory));
  const location = request && baselineBytes && locateCacheFile(host, request, baselineBytes);
  const cached = location && loadScanCache(location);
  if (
    !cached ||
    !wereCheckedRecently(directory, cached.checkedFolders) ||
    !areProbesUnchanged(host.machine, cached.probes)
  )
    return { baselineBytes, location };
  return { baselineBytes, location, hit: { report: cached.report, warnings: cached.warnings } };
}

/** Saves a cached report as latest.json with the current time, and returns it in pieces. */
export function reuseCachedReport(host: Host, hit: CachedCheck): { json: (string | Buffer)[]; warning?: string } {
  const json = updateReportTime(hit.report);
  return { json, warning: saveLatestReport(host.dataDirectory(), json) };
}
