// src/scan/entries/ converts findings to entries, and has the helpers for sorting and inspecting entries. This file
// does the conversion: it hashes the raw finding first, and then redacts and truncates its text.
//
// Stored baselines depend on every hash, id and key made here. Read docs/baseline.md before changing one.

import type { Machine } from "../../machine/machine.ts";
import { basename, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import type { WorkTrees } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import {
  DIGEST_LENGTH,
  type Fields,
  ID_LENGTH,
  type InPlugin,
  KEY_LENGTH,
  PARTLY_FOLLOWED,
  type ScannedEntry,
} from "../../model/entry.ts";
import type { Safe } from "../../model/safe.ts";
import { SCANNER_VERSION } from "../../model/scanner-version.ts";
import { canonical, quoted } from "../../parsers/canonical.ts";
import type { Value } from "../../parsers/value.ts";
import type { Finding } from "../../readers/api/finding.ts";
import { type Origin, type Plugin, sourceOf } from "../../readers/api/read-context.ts";
import { isFilledIn } from "../../readers/shared/values/options.ts";
import { safe, safeLine, safePath, safeUri } from "../../redact/safe.ts";
import { withSwitches } from "./blocking.ts";
import { outlineOf } from "./chunk-digests.ts";
import { factsOf, membersOf } from "./facts.ts";
import { findingHidesValue } from "./hidden-values.ts";
import { portableName } from "./portable-name.ts";

type Labels = Pick<Finding, "event" | "matcher" | "name">;

// An id and a key are digests of the JSON array `[anchor, source, event, matcher, name, hash]`. Its two halves are
// built separately, because the first is the same for all the findings in a file.
function where(anchor: string, source: string): string {
  return `[${quoted(anchor)},${quoted(source)},`;
}

function what({ event, matcher, name }: Labels, hash: string): string {
  return `${quoted(event)},${quoted(!matcher || matcher === "*" ? null : matcher)},${quoted(name ?? null)},"${hash}"]`;
}

/** Computes an entry's id. Pass raw text, so that a change in the redacted part of a matcher still changes the id. */
export function idOf(scope: string, source: string, labels: Labels, hash: string): string {
  return sha256(where(scope, source) + what(labels, hash)).slice(0, ID_LENGTH);
}

/** A raw finding and the entry that was made from it. */
export interface FindingWithEntry {
  finding: Finding;
  entry: ScannedEntry;
}

/** Converts a finding to an entry. For a script, `links` are the other names that symlinks give it. */
export type EntryMaker = (finding: Finding, links?: Origin[]) => FindingWithEntry;

/** Returns the converter for one scan. It caches redacted texts and digests, since most recur in many entries. */
export function createEntryMaker(workTreeOf: WorkTrees): EntryMaker {
  const labels = new Map<string, Safe>();
  const paths = new Map<string, Safe>();
  const label = (text: string): Safe => memo(labels, text, () => safe(text));
  const path = (text: string): Safe => memo(paths, text, safePath);

  // Short values, such as the type `command`, recur in many entries, so their digests are cached.
  const digests = new Map<Value, string>();
  const digest = (value: Value): string => sha256(canonical(value)).slice(0, DIGEST_LENGTH);
  const isCommon = (value: Value): boolean => typeof value === "string" && value.length < 16;

  function fieldsOf({ fields }: Finding): Fields {
    const names: Safe[] = [];
    let all = "";
    fields.forEach((value, name) => {
      names.push(label(name));
      all += isCommon(value) ? memo(digests, value, digest) : digest(value);
    });
    return { names, digests: all };
  }

  const plugins = new Map<Plugin, InPlugin>();
  const inPlugin = (machine: Machine, plugin: Plugin): InPlugin =>
    memo(plugins, plugin, () => ({
      name: path(sourceOf(machine, plugin.root, plugin)),
      version: plugin.label === undefined ? undefined : path(basename(plugin.root)),
    }));

  /** Computes the values that all the entries of one file share. */
  function placeOf(file: Origin) {
    const { scope, tool, via, machine, plugin } = file.context;
    return {
      file,
      scope: path(scope.id),
      tool: label(tool.name),
      noun: tool.noun === undefined ? undefined : label(tool.noun),
      source: path(file.source),
      via: via.map(path),
      plugin: plugin && relativeIfInside(plugin.root, file.path) !== undefined ? inPlugin(machine, plugin) : undefined,
      uri: safeUri(machine.root === undefined ? file.path : (relativeIfInside(machine.root, file.path) ?? file.path)),
      inScope: where(scope.id, file.source),
      anywhere: where("", portableName(workTreeOf, file)),
    };
  }

  /** The `links` field of a script has paths specific to this machine, so its key uses their portable names instead. */
  function linkedKey(finding: Finding, links: Origin[]): string {
    const names = [finding.file, ...links].map((file) => portableName(workTreeOf, file)).sort();
    const hash = sha256(canonical(finding.fields.without((name) => name === "links")));
    return sha256(where("links", canonical(names)) + what(finding, hash));
  }

  // A file's findings arrive consecutively, so only the latest file's values are cached.
  let place: ReturnType<typeof placeOf> | undefined;
  return (finding, links) => {
    const { file, matcher, name, switches } = finding;
    if (place?.file !== file) place = placeOf(file);
    const plainHash = sha256(canonical(finding.fields));
    const hash = switches ? withSwitches(plainHash, switches) : plainHash;
    const hook = what(finding, plainHash);
    const plainKey = (links?.length ? linkedKey(finding, links) : sha256(place.anywhere + hook)).slice(0, KEY_LENGTH);
    const { line, whole } = safeLine(finding.text, finding.isWords ? "words" : "command");
    const entry: ScannedEntry = {
      id: sha256(place.inScope + (switches ? what(finding, hash) : hook)).slice(0, ID_LENGTH),
      key: switches ? withSwitches(plainKey, switches) : plainKey,
      scope: place.scope,
      tool: place.tool,
      source: place.source,
      when: finding.when,
      event: label(finding.event),
      matcher: matcher ? label(matcher) : null,
      name: name === undefined || name === null ? null : label(name),
      noun: place.noun,
      type: label(finding.type),
      hash,
      line,
      deep: file.context.deep,
      fields: fieldsOf(finding),
      via: place.via,
      scanner: SCANNER_VERSION,
      uri: place.uri,
      lineNumber: finding.files ? undefined : file.lineAt(finding.offset),
    };
    // Few entries have the remaining fields, so they are set only where needed. This saves memory in a large scan.
    const [members, facts] = [membersOf(finding), factsOf(finding)];
    if (whole) {
      entry.isLineTruncated = true;
      entry.whole = whole;
      entry.outline = outlineOf(whole);
    }
    if (finding.condition !== undefined) entry.condition = label(finding.condition);
    if (members) entry.members = members;
    if (facts) entry.facts = facts;
    if (finding.notFollowed) {
      entry.isPartlyFollowed = true;
      entry.notes = [safe(PARTLY_FOLLOWED + finding.notFollowed)];
    }
    if (file.context.options && isFilledIn(file.context, finding.fields)) entry.isFilledIn = true;
    if (file.context.nearby) entry.nearbyFolder = path(file.context.nearby.source);
    if (place.plugin) entry.plugin = place.plugin;
    if (finding.quietWhen) entry.quietWhen = finding.quietWhen;
    if (switches) entry.blocking = { switches, plainKey };
    if (findingHidesValue(finding, entry)) entry.hasHiddenValue = true;
    return { finding, entry };
  };
}
