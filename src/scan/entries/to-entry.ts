// src/scan/entries/ converts findings to entries, and has the helpers for sorting and inspecting entries. This file
// does the conversion: it hashes the raw finding first, and then redacts and truncates its text.
//
// Stored baselines depend on every hash, id and key made here. Read docs/internals.md before changing one.

import type { Machine } from "../../machine/machine.ts";
import { basename, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { WorkTreeFinder } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import {
  DIGEST_LENGTH,
  type HashedFields,
  ID_LENGTH,
  KEY_LENGTH,
  PARTLY_FOLLOWED,
  type PluginRef,
  type ScannedEntry,
} from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { SCANNER_VERSION } from "../../model/scanner-version.ts";
import { quoteJson, toCanonicalText } from "../../parsers/common/canonical.ts";
import type { Value } from "../../parsers/common/value.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { type Origin, type Plugin, toSourceName } from "../../readers/api/read-context.ts";
import { usesSubstitutedValue } from "../../readers/shared/values/substitutions.ts";
import { toSafeLine, toSafePath, toSafeText, toSafeUri } from "../../redact/safe.ts";
import { digestWithSwitches } from "./blocking.ts";
import { computeChunkDigests } from "./chunk-digests.ts";
import { buildFacts, collectEnvAndHeaders } from "./facts.ts";
import { findingHidesValue } from "./hidden-values.ts";
import { toPortableName } from "./portable-name.ts";

type Labels = Pick<Finding, "event" | "matcher" | "name">;

// An id and a key are digests of the JSON array `[anchor, source, event, matcher, name, hash]`. Its two halves are
// built separately, because the first is the same for all the findings in a file.
function encodeIdPrefix(anchor: string, source: string): string {
  return `[${quoteJson(anchor)},${quoteJson(source)},`;
}

function encodeIdSuffix({ event, matcher, name }: Labels, hash: string): string {
  return `${quoteJson(event)},${quoteJson(!matcher || matcher === "*" ? null : matcher)},${quoteJson(name ?? null)},"${hash}"]`;
}

/** Computes an entry's id. Pass raw text, so that a change in the redacted part of a matcher still changes the id. */
export function computeEntryId(scope: string, source: string, labels: Labels, hash: string): string {
  return sha256(encodeIdPrefix(scope, source) + encodeIdSuffix(labels, hash)).slice(0, ID_LENGTH);
}

/** A raw finding and the entry that was made from it. */
export interface FindingWithEntry {
  finding: Finding;
  entry: ScannedEntry;
}

/** Converts a finding to an entry. For a script, `links` are the other names that symlinks give it. */
export type EntryMaker = (finding: Finding, links?: Origin[]) => FindingWithEntry;

/** Returns the converter for one scan. It caches redacted texts and digests, since most recur in many entries. */
export function createEntryMaker(findWorkTree: WorkTreeFinder): EntryMaker {
  const labels = new Map<string, Safe>();
  const paths = new Map<string, Safe>();
  const redactLabel = (text: string): Safe => memo(labels, text, () => toSafeText(text));
  const redactPath = (text: string): Safe => memo(paths, text, toSafePath);

  // Short values, such as the type `command`, recur in many entries, so their digests are cached.
  const digests = new Map<Value, string>();
  const computeDigest = (value: Value): string => sha256(toCanonicalText(value)).slice(0, DIGEST_LENGTH);
  const isShortString = (value: Value): boolean => typeof value === "string" && value.length < 16;

  function digestFields({ fields }: Finding): HashedFields {
    const names: Safe[] = [];
    let joinedDigests = "";
    fields.forEach((value, name) => {
      names.push(redactLabel(name));
      joinedDigests += isShortString(value) ? memo(digests, value, computeDigest) : computeDigest(value);
    });
    return { names, digests: joinedDigests };
  }

  const plugins = new Map<Plugin, PluginRef>();
  const toPluginRef = (machine: Machine, plugin: Plugin): PluginRef =>
    memo(plugins, plugin, () => ({
      name: redactPath(toSourceName(machine, plugin.root, plugin)),
      version: plugin.label === undefined ? undefined : redactPath(basename(plugin.root)),
    }));

  /** Computes the values that all the entries of one file share. */
  function describeFile(file: Origin) {
    const { scope, tool, via, machine, plugin } = file.context;
    return {
      file,
      scope: redactPath(scope.id),
      tool: redactLabel(tool.name),
      noun: tool.noun === undefined ? undefined : redactLabel(tool.noun),
      source: redactPath(file.source),
      via: via.map(redactPath),
      plugin:
        plugin && relativeIfInside(plugin.root, file.path) !== undefined ? toPluginRef(machine, plugin) : undefined,
      uri: toSafeUri(machine.root === undefined ? file.path : (relativeIfInside(machine.root, file.path) ?? file.path)),
      inScope: encodeIdPrefix(scope.id, file.source),
      anywhere: encodeIdPrefix("", toPortableName(findWorkTree, file)),
    };
  }

  /** The `links` field of a script has paths specific to this machine, so its key uses their portable names instead. */
  function computeLinkedKey(finding: Finding, links: Origin[]): string {
    const names = [finding.file, ...links].map((file) => toPortableName(findWorkTree, file)).sort();
    const hash = sha256(toCanonicalText(finding.fields.without((name) => name === "links")));
    return sha256(encodeIdPrefix("links", toCanonicalText(names)) + encodeIdSuffix(finding, hash));
  }

  // A file's findings arrive consecutively, so only the latest file's values are cached.
  let fileInfo: ReturnType<typeof describeFile> | undefined;
  return (finding, links) => {
    const { file, matcher, name, switches } = finding;
    if (fileInfo?.file !== file) fileInfo = describeFile(file);
    const plainHash = sha256(toCanonicalText(finding.fields));
    const hash = switches ? digestWithSwitches(plainHash, switches) : plainHash;
    const plainSuffix = encodeIdSuffix(finding, plainHash);
    const plainKey = (links?.length ? computeLinkedKey(finding, links) : sha256(fileInfo.anywhere + plainSuffix)).slice(
      0,
      KEY_LENGTH,
    );
    const { line, fullLine } = toSafeLine(finding.text, finding.isArgv ? "words" : "command");
    const entry: ScannedEntry = {
      isScanned: true,
      id: sha256(fileInfo.inScope + (switches ? encodeIdSuffix(finding, hash) : plainSuffix)).slice(0, ID_LENGTH),
      key: switches ? digestWithSwitches(plainKey, switches) : plainKey,
      scope: fileInfo.scope,
      tool: fileInfo.tool,
      source: fileInfo.source,
      when: finding.when,
      event: redactLabel(finding.event),
      matcher: matcher ? redactLabel(matcher) : null,
      name: name === undefined || name === null ? null : redactLabel(name),
      noun: fileInfo.noun,
      type: redactLabel(finding.type),
      hash,
      line,
      deep: file.context.deep,
      fields: digestFields(finding),
      via: fileInfo.via,
      scannerVersion: SCANNER_VERSION,
      uri: fileInfo.uri,
      lineNumber: finding.fileDigests ? undefined : file.lineAt(finding.offset),
    };
    // Few entries have the remaining fields, so they are set only where needed. This saves memory in a large scan.
    const [envAndHeaders, facts] = [collectEnvAndHeaders(finding), buildFacts(finding)];
    if (fullLine) {
      entry.isLineTruncated = true;
      entry.fullLine = fullLine;
      entry.chunkDigests = computeChunkDigests(fullLine);
    }
    if (finding.condition !== undefined) entry.condition = redactLabel(finding.condition);
    if (envAndHeaders) entry.envAndHeaders = envAndHeaders;
    if (facts) entry.facts = facts;
    if (finding.notFollowedReason) {
      entry.isPartlyFollowed = true;
      entry.notes = [toSafeText(PARTLY_FOLLOWED + finding.notFollowedReason)];
    }
    if (file.context.substitutions && usesSubstitutedValue(file.context, finding.fields))
      entry.hasSubstitutedValues = true;
    if (file.context.nearby) entry.nearbyFolder = redactPath(file.context.nearby.source);
    if (fileInfo.plugin) entry.plugin = fileInfo.plugin;
    if (finding.quietWhen) entry.quietWhen = finding.quietWhen;
    if (finding.canBlock) entry.canBlock = true;
    if (switches) entry.blocking = { switches, plainKey };
    if (findingHidesValue(finding, entry)) entry.hasHiddenValue = true;
    return { finding, entry };
  };
}
