// Reads the files that change too often to hash, such as shell profiles. One is an entry only while it has a signal of
// high risk, and only the lines with such a signal are hashed.
import { type FilePart, isFailure, MAX_FILE_BYTES } from "../machine/machine.ts";
import { extension } from "../machine/paths.ts";
import { sha256 } from "../machine/sha256.ts";
import { memo } from "../memo.ts";
import { Table } from "../parsers/common/value.ts";
import { createGapFinding, type Finding, type FlaggedSignal } from "../readers/api/finding.ts";
import { type ReadContext, toSourceName } from "../readers/api/read-context.ts";
import type { SignalFileKind } from "../readers/api/results.ts";
import type { Tool } from "../readers/api/tool.ts";
import type { ScopeScan } from "./entries/scope-scan.ts";
import type { FindingWithEntry } from "./entries/to-entry.ts";
import type { FlaggedFileReader } from "./walker/read-requests.ts";

/** The signals are hashed too, because a flagged line may take its address or its code from another line. */
function toFields(signals: readonly FlaggedSignal[]): { lines: string[]; signals: string[] } {
  const lines = new Set(signals.flatMap(({ line }) => line?.text ?? []));
  const digests = signals.map(({ kind, host, path, detail }) => sha256(JSON.stringify([kind, host, path, detail])));
  return { lines: [...lines], signals: [...new Set(digests)].sort() };
}

function toFinding(context: ReadContext, path: string, kind: SignalFileKind, signals: FlaggedSignal[]): Finding {
  const fields = toFields(signals);
  const lineNumber = signals.find(({ line }) => line)?.line?.number ?? 1;
  return {
    kind: "finding",
    file: { context, path, source: toSourceName(context.machine, path, context.plugin), lineAt: () => lineNumber },
    offset: 0,
    when: kind.when,
    event: kind.event,
    type: "flagged",
    fields: Table.of(fields),
    text: fields.lines.join("\n") || "too large to read in full",
    flaggedSignals: signals,
  };
}

export async function createFlaggedFileReader(tools: readonly Tool[]): Promise<FlaggedFileReader> {
  const { findFlaggedSignals } = await import("../risk/flagged-lines.ts");
  const isSettingsPath = await (await import("../risk/signals/settings-paths.ts")).loadSettingsPathTest(tools);
  return (context, path, kind) => {
    const { machine, parseCache, scope } = context;
    const file = { path, contents: kind.contents, isFromProject: scope.kind === "folder" };
    const findSignals = (bytes: Buffer): FlaggedSignal[] => {
      const find = (): FlaggedSignal[] => findFlaggedSignals({ ...file, bytes }, isSettingsPath);
      if (kind.contents === "prose") return find();
      const cacheKind = `flagged ${extension(path)} ${file.isFromProject}`;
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
    const signals = findSignals(bytes);
    return signals.length > 0 ? [toFinding(context, path, kind, signals)] : [];
  };
}

/**
 * Keeps one entry for a flagged file that links lead to, and none for one that a hook reaches. That one is hashed whole,
 * as a script, and its signals are shown there.
 */
export function dropRepeatedFiles(scan: ScopeScan): ScopeScan {
  const flagged = scan.found.filter(({ finding }) => finding.flaggedSignals);
  const files = flagged[0]?.finding.file.context.machine.files;
  if (!files) return scan;
  const scripts = new Set(
    scan.found.flatMap(({ finding }) => [...(finding.code?.values() ?? [])].map(({ path }) => path)),
  );
  const byRealPath = new Map<string, FindingWithEntry[]>();
  for (const item of flagged) {
    const { path } = item.finding.file;
    memo(byRealPath, files.real(path) ?? path, () => []).push(item);
  }
  const kept = [...byRealPath].flatMap(([real, items]) =>
    scripts.has(real) || items.some(({ finding }) => scripts.has(finding.file.path))
      ? []
      : (items.find(({ finding }) => finding.file.path === real) ?? items.slice(0, 1)),
  );
  return { ...scan, found: [...scan.found.filter(({ finding }) => !finding.flaggedSignals), ...kept] };
}
