// Reads the files that change too often to hash, such as shell profiles. Only the lines that have a signal of high
// risk are flagged, and become findings.
import { type FilePart, isFailure, MAX_FILE_BYTES } from "../machine/machine.ts";
import { extension } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import { Table } from "../parsers/common/value.ts";
import { createGapFinding, type Finding, type FlaggedSignal } from "../readers/api/finding.ts";
import { type ReadContext, toSourceName } from "../readers/api/read-context.ts";
import type { FlaggedFileKind } from "../readers/api/results.ts";
import type { Tool } from "../readers/api/tool.ts";
import type { FlaggedFileReader } from "./walker/read-requests.ts";

/** A statement may take its address, its path or its code from another line, so those are hashed with it. */
function toFields(text: string, signals: readonly FlaggedSignal[]): Table {
  const listOutsideText = (values: (string | undefined)[]): string[] =>
    [...new Set(values.flatMap((value) => (value && !text.includes(value) ? value : [])))].sort();
  const targets = listOutsideText(signals.map(({ address, host, path }) => address ?? host ?? path));
  const details = listOutsideText(signals.map(({ detail }) => detail));
  return Table.of({
    value: text,
    targets: targets.length > 0 ? targets : undefined,
    contents: details.length > 0 ? sha256(JSON.stringify(details)) : undefined,
  });
}

function toFinding(context: ReadContext, path: string, kind: FlaggedFileKind, signals: FlaggedSignal[]): Finding {
  const text = [...new Set(signals.map(({ line }) => line?.text ?? "too large to read in full"))].join("\n");
  const lineNumber = signals[0]?.line?.number ?? 1;
  return {
    kind: "finding",
    file: { context, path, source: toSourceName(context.machine, path, context.plugin), lineAt: () => lineNumber },
    offset: 0,
    when: kind.when,
    event: kind.event,
    type: "flagged",
    fields: toFields(text, signals),
    text,
    flaggedSignals: signals,
  };
}

/** Each statement of code is an entry, as a hook is. Hidden text may be spread over many lines, which are one entry. */
function groupSignals(signals: readonly FlaggedSignal[], { contents }: FlaggedFileKind): FlaggedSignal[][] {
  const groups = new Map<string | undefined, FlaggedSignal[]>();
  for (const signal of signals) memo(groups, contents === "code" ? signal.line?.text : "", () => []).push(signal);
  return [...groups.values()];
}

export async function createFlaggedFileReader(tools: readonly Tool[]): Promise<FlaggedFileReader> {
  const { findFlaggedSignals } = await import("../risk/flagged-lines.ts");
  const isSettingsPath = await (await import("../risk/signals/settings-paths.ts")).loadSettingsPathTest(tools);
  return (context, path, kind) => {
    const { machine, parseCache, scope } = context;
    const file = { path, contents: kind.contents, language: kind.language, isFromProject: scope.kind === "folder" };
    const findSignals = (bytes: Buffer): FlaggedSignal[] => {
      const find = (): FlaggedSignal[] => findFlaggedSignals({ ...file, bytes }, isSettingsPath);
      if (kind.contents === "prose") return find();
      const cacheKind = `flagged ${kind.language ?? extension(path)} ${file.isFromProject}`;
      return parseCache.get(cacheKind, { sha256: sha256(bytes), size: bytes.length }, find);
    };
    // A revision in which only other lines differ needs no new scan. The scan cache cannot find signals, so on the disk
    // the whole file counts.
    const part: FilePart = {
      name: `flagged ${kind.event}`,
      extractText: (bytes) => JSON.stringify(findSignals(bytes)),
      ignoresLines: true,
      isOptional: true,
    };
    const bytes = machine.files.read(path, MAX_FILE_BYTES, machine.root === undefined ? undefined : part);
    if (bytes === undefined) return undefined;
    if (isFailure(bytes))
      return bytes.isNull || machine.files.kind(path) === "folder" ? [] : [createGapFinding(context, path, bytes)];
    return groupSignals(findSignals(bytes), kind).map((signals) => toFinding(context, path, kind, signals));
  };
}
