// Turns the result of following a scope's hooks into findings: one for each script, watched folder and variable that
// decides what runs, and a gap for each settings file whose hooks hit a limit.
//
// Each file, npm script and section is one entry. The hooks that reach it are listed with it but are not part of its
// identity. A missing script has no entry, so one that appears later is ADDED. A script that is reached through a
// symlink is named by the link. What it loads from beside the link's target is named by its real path, and stays the
// same entry if one folder in that path is renamed, as a package store's is with each rebuild.

import { ALL_BUT_VERSION } from "../../analysis/base/sections.ts";
import type { Script } from "../../analysis/base/trace.ts";
import { getScriptSize } from "../../analysis/context/budget.ts";
import type { PerScanData } from "../../analysis/context/trace-context.ts";
import { isFailure } from "../../machine/machine.ts";
import { basename, createNameFilter, dirname, join, relativeIfInside } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { memo } from "../../memo.ts";
import type { Scope } from "../../model/snapshot.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { Table } from "../../parsers/common/value.ts";
import { createGapFinding, type Finding, type ScriptCode } from "../../readers/api/finding.ts";
import type { Origin, ReadContext } from "../../readers/api/read-context.ts";
import { parseAddressList, toRedirects } from "../../readers/shared/values/addresses.ts";
import { NOT_SHOWN_WORDS } from "../../readers/shared/values/render.ts";
import { formatFolderLine, formatScriptLine } from "../entries/script-digests.ts";
import type { FollowedScope, OwnedScriptUse } from "./follow-hooks.ts";
import { createHookSetMerger, type HookSet } from "./hook-sets.ts";

/** A finding, with the further data that its entry needs. */
export interface ReachedFinding {
  finding: Finding;
  /** The hooks that reach the script, or that hit the limit. */
  hookSet: HookSet;
  /** The script's other names, if symlinks lead to it. */
  links?: Origin[];
  notes?: Set<string>;
  isInPackageStore?: boolean;
}

/** Returns whether `--skip` excludes the file that has these sources. */
export type IsSkipped = (sources: readonly string[]) => boolean;

const TEXT_HIDDEN = "its text is not shown, because it may hold a secret and git does not track it";

type CodeMaker = (script: Script, path: string) => ScriptCode;

/** A reached script is found in the scope that is being scanned, even if its hook comes from another scope. */
function toScopeContext(scope: Scope, context: ReadContext): ReadContext {
  return { ...context, scope, deep: true, nearby: undefined };
}

/** Yields a gap for each settings file with a hook that could not be followed to the end. */
export function* findLimits({ scope, limitedHooks }: FollowedScope): Iterable<ReachedFinding> {
  const merge = createHookSetMerger();
  const byFileAndCause = new Map<string, FollowedScope["limitedHooks"]>();
  for (const limitedHook of limitedHooks)
    memo(byFileAndCause, `${limitedHook.hook.finding.file.source} ${limitedHook.cause}`, () => []).push(limitedHook);
  for (const [first, ...others] of byFileAndCause.values()) {
    if (!first) continue;
    const { context, path } = first.hook.finding.file;
    const finding = createGapFinding(toScopeContext(scope, context), path, { cause: first.cause, fingerprint: "" });
    const hookSet = merge([first, ...others].map(({ hook }) => ({ hooks: [hook] })));
    yield { finding: { ...finding, hides: "reach" }, hookSet };
  }
}

/** Yields a finding for each script, watched folder and variable that the scope owns. */
export function* findOwnedScripts(
  scope: Scope,
  uses: Map<Script, OwnedScriptUse>,
  isSkipped: IsSkipped,
  scanData: PerScanData,
): Iterable<ReachedFinding> {
  const merge = createHookSetMerger();
  const toCode = (script: Script, path: string): ScriptCode => ({
    path,
    digest: isFailure(script.content) ? "" : script.content.sha256,
    size: getScriptSize(script),
    language: script.partName !== null && script.partName !== ALL_BUT_VERSION ? "posix" : script.language,
    read: () => scanData.files.readBytes(script),
  });
  const getFirstSource = (use: OwnedScriptUse | undefined): string =>
    [...((use?.owner ?? use)?.names.keys() ?? [])].sort()[0] ?? "";
  // Each file is in one entry: its own if it has one, or else that of the outermost watched folder.
  const assigned = new Set(uses.keys());
  const outermostFirst = [...uses].sort(([a], [b]) => (a.files ? a.real.length : 0) - (b.files ? b.real.length : 0));
  for (const [script, use] of outermostFirst) {
    const files = [...(script.files ?? [])].filter(([, file]) => !assigned.has(file));
    for (const [, file] of files) assigned.add(file);
    const hookSet = use.owner ? undefined : merge([...use.hookSets]);
    const earliest = hookSet?.hooks[0]?.finding;
    if (!hookSet || !earliest) continue;
    const { tool } = earliest.file.context;
    const via = [...new Set([...use.parents].map((parent) => getFirstSource(uses.get(parent))))].filter(Boolean).sort();
    const [file, ...links] = [...use.names]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([source, { path, context }]): Origin => {
        return { context: { ...toScopeContext(scope, context), tool, via }, path, source, lineAt: () => script.line };
      });
    const isInPackageStore = [...use.names.values()].every((name) => name.isInPackageStore);
    if (!file) continue;
    const isExcluded =
      !script.files && !script.variable && !isFailure(script.content) && isSkipped([...use.names.keys()]);
    const mayBeSecret = script.mayBeSecret && !isInInstalledPlugin(file) && !isTracked(scanData, script);
    const finding = script.files
      ? toWatchedFolderFinding(file, files, earliest, isSkipped, toCode)
      : { ...toScriptFinding(script, file, links, earliest, toCode), mayBeSecret };
    const notes = mayBeSecret ? new Set([...(use.notes ?? []), TEXT_HIDDEN]) : use.notes;
    const fileDetails = script.files || script.variable ? {} : { links, notes };
    if (use.failure && !isExcluded)
      yield {
        finding: { ...createGapFinding(file.context, file.path, { cause: use.failure, fingerprint: "" }), file },
        hookSet,
      };
    if (finding && !isExcluded) yield { finding, hookSet, isInPackageStore, ...fileDetails };
  }
}

/** An installed plugin's files are public, so neither their text nor their hashes can give a secret away. */
function isInInstalledPlugin({ path, context: { plugin } }: Origin): boolean {
  return plugin?.label !== undefined && relativeIfInside(plugin.root, path) !== undefined;
}

function isTracked({ files, findTrackedFiles }: PerScanData, { real }: Script): boolean {
  if (files.machine.root !== undefined) return true;
  return findTrackedFiles(dirname(real), createNameFilter(basename(real))).includes(real);
}

/** Lists the sources, as this scope would name them, of the scripts that it reaches and another scope owns. */
export function listSourcesOwnedElsewhere(uses: Map<Script, OwnedScriptUse>): string[] {
  return [...uses].flatMap(([{ files }, { owner, names }]) =>
    owner ? [...names.keys()].map((name) => (files ? toFolderSource(name) : name)) : [],
  );
}

/** The source of a watched folder is shown with a slash at its end. */
function toFolderSource(name: string): string {
  return name === "" ? "./" : join(name, "");
}

/** Returns one finding for all the files of a watched folder, or undefined if no file is left after skipping. */
function toWatchedFolderFinding(
  folder: Origin,
  candidates: [string, Script][],
  { when }: Finding,
  isSkipped: IsSkipped,
  toCode: CodeMaker,
): Finding | undefined {
  const source = toFolderSource(folder.source);
  const getDigest = ({ content }: Script): string =>
    isFailure(content) ? sha256(content.fingerprint) : content.sha256;
  const kept = candidates.filter(([name]) => !isSkipped([folder.source === "" ? name : source + name]));
  if (kept.length === 0) return undefined;
  const files = new Map(kept.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, file]) => [name, getDigest(file)]));
  const contents = sha256(toCanonicalText([...files]));
  return {
    kind: "finding",
    file: { ...folder, source },
    offset: 0,
    when,
    event: "neighbourhood",
    type: "script",
    fields: Table.of({ contents }),
    text: formatFolderLine(files.size, contents),
    code: new Map(kept.map(([name, file]) => [name, toCode(file, join(folder.path, name))])),
    fileDigests: files,
    sourcedFiles: new Map(kept.flatMap(([name, file]) => (mayBeSourced(file) ? [[name, file]] : []))),
  };
}

function mayBeSourced({ role }: Script): boolean {
  return role !== "program";
}

/** Returns the finding for a file, a part of one or a variable, or a gap if it could not be read. */
function toScriptFinding(script: Script, file: Origin, links: Origin[], { when }: Finding, toCode: CodeMaker): Finding {
  const { content, partName: name, variable, address = "" } = script;
  if (isFailure(content)) return { ...createGapFinding(file.context, file.path, content), file };
  if (variable !== undefined) {
    // A password with `#` or `/` makes a parser take the user's name for the host, and that name may be a token.
    const withoutLogin = address.replace(/(?<=^|\/\/)[a-z][\w-]*:(?!\/\/)\S{0,200}[^\s/]@/gi, "");
    const effects = toRedirects([withoutLogin]);
    const hosts = [...new Set(parseAddressList(withoutLogin).map(({ hostname }) => hostname))].join(", ");
    const text = hosts
      ? `${variable} sends package downloads to ${hosts} (the rest of the address is ${NOT_SHOWN_WORDS})`
      : `${variable} is set, and decides what runs (value ${NOT_SHOWN_WORDS})`;
    const fields = Table.of({ value: content.sha256 });
    return { kind: "finding", file, offset: 0, when, event: "env", name: variable, type: "env", fields, text, effects };
  }
  const names = links.length > 0 ? links.map(({ source }) => source) : undefined;
  const fields = Table.of({ contents: content.sha256, links: names });
  const text = formatScriptLine(content);
  const holdsOnlyValues = script.holdsOnlyValues && !isInInstalledPlugin(file);
  return {
    kind: "finding",
    file,
    offset: 0,
    when,
    event: "script",
    name,
    type: "script",
    fields,
    text,
    code: new Map([["", toCode(script, file.path)]]),
    holdsOnlyValues,
    sourced: mayBeSourced(script) ? script : undefined,
  };
}
