// Formats the output of `doctor`.

import type { ScopeSnapshot } from "../../model/snapshot.ts";
import { describePartlyFollowed, formatCount } from "../../output/phrases.ts";
import { formatTextTable } from "../../output/tables.ts";
import { joinLines } from "../../output/text.ts";
import { toSafePath } from "../../redact/safe.ts";
import { listEntries } from "../../scan/entries/order.ts";
import { indexScopesById } from "../../scan/scopes.ts";
import { FORMAT } from "../../store/formats.ts";
import type { FoundGuard } from "../../workflows/guard/find-guards.ts";
import type { Diagnosis } from "../../workflows/inspect/doctor.ts";
import { redactMessage } from "../../workflows/reports/messages.ts";
import type { Context } from "../invocation/command.ts";
import { listSkipRows } from "./skip-patterns.ts";

type Row = string[];

/** Without `--verbose`, most sections are truncated to this many rows, so that the whole output fits one screen. */
const MAX_ROWS = 4;
const TOOLS_PER_ROW = 6;

function formatSection(title: string, rows: Row[], maxRows = Number.POSITIVE_INFINITY): string[] {
  const shown = rows.length > maxRows ? rows.slice(0, maxRows - 1) : rows;
  const rest = shown.length < rows.length ? [`and ${rows.length - shown.length} more`] : [];
  return rows.length > 0 ? [title, ...[...formatTextTable(shown), ...rest].map((row) => `  ${row}`), ""] : [];
}

function describeBaseline({ baseline, baselineProblem }: Diagnosis): string {
  if (baselineProblem !== undefined) return "not usable";
  if (!baseline) return "none yet; run audit, and then accept --deep";
  const { scopes, format } = baseline;
  const entryCount = scopes.reduce((sum, { entries }) => sum + entries.length, 0);
  const deepCount = scopes.filter(({ coverage }) => coverage.deep).length;
  const depth = deepCount === 0 ? "not deep" : deepCount === scopes.length ? "deep" : `deep in ${deepCount} of them`;
  const oldFormat = format < FORMAT ? `; in format ${format} until the next accept` : "";
  return `healthy: ${formatCount(entryCount, "entry", "entries")} in ${formatCount(scopes.length, "scope")}, ${depth}${oldFormat}`;
}

function listGuardProblems(guard: FoundGuard, dataDirectory: string): string[] {
  const { name, file, missingPaths, missingEvents } = guard;
  const renew = !file
    ? "open a new shell"
    : `replace it with what init ${name === "shell" ? "" : `${name} `}prints now`;
  const usesOtherData = guard.dataDirectory !== undefined && guard.dataDirectory !== dataDirectory;
  return [
    ...missingPaths.map((path) => `${toSafePath(path)} does not exist; ${renew}`),
    ...missingEvents.map((event) => `it has no ${event} hook; ${renew}`),
    ...(usesOtherData ? [`it uses another data directory, ${toSafePath(guard.dataDirectory ?? "")}`] : []),
    ...(guard.lacksBaseline ? ["it has no baseline; run audit, and then accept --deep"] : []),
  ];
}

function describeGuard(guard: FoundGuard): string {
  const place = guard.file ? `set up in ${toSafePath(guard.file)}` : "loaded by this shell or its parent";
  if (guard.dataDirectory === undefined) return place;
  return `${place}; ${guard.missingPaths.length > 0 ? "the path of Node or gledach-snare is missing" : "the paths of Node and gledach-snare exist"}`;
}

function listGuardRows({ guards }: Diagnosis): Row[] {
  if (guards.length === 0) return [["Guard", "not set up; see gledach-snare init --help"]];
  return guards.map((guard) => [`Guard (${guard.name})`, describeGuard(guard)]);
}

function listProblems({ baselineProblem, writeProblem, checked, guards, dataDirectory }: Diagnosis): Row[] {
  return [
    ...(baselineProblem ? [["Baseline", `not usable: ${redactMessage(baselineProblem)}`]] : []),
    ...(writeProblem ? [["Data directory", `cannot be written: ${writeProblem}`]] : []),
    ...(checked.problem ? [["Checked folders", redactMessage(checked.problem)]] : []),
    ...guards.flatMap((guard) =>
      listGuardProblems(guard, dataDirectory).map((text) => [`Guard (${guard.name})`, text]),
    ),
  ];
}

/** Summarises the files as rows such as `claude 412, codex 2`. */
function countFilesByTool(files: Row[]): Row[] {
  const counts = new Map<string, number>();
  for (const [tool = ""] of files) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  const cells = [...counts].map(([tool, count]) => `${tool} ${count}`);
  const rows: Row[] = [];
  for (let start = 0; start < cells.length; start += TOOLS_PER_ROW)
    rows.push([cells.slice(start, start + TOOLS_PER_ROW).join(", ")]);
  return rows;
}

function toScopeRow({ scope, coverage }: ScopeSnapshot): Row {
  return [toSafePath(scope.id), coverage.deep ? "deep" : "default"];
}

/** Formats the sections that only `--verbose` shows, which list what the data directory stores. */
function formatStoredSections({ baseline, checked }: Diagnosis): string[] {
  const toPathRows = (paths: readonly string[] = []): Row[] => paths.map((path) => [toSafePath(path)]);
  const branches = (baseline?.repositories ?? []).flatMap(({ id, branchBaselines }) =>
    branchBaselines.map(({ branch }) => [toSafePath(id), toSafePath(branch)]),
  );
  return [
    ...formatSection("Scopes in the baseline", [...indexScopesById(baseline).values()].map(toScopeRow)),
    ...formatSection("Folders that --all searches recursively", toPathRows(baseline?.roots)),
    ...formatSection("Branch baselines", branches),
    ...formatSection("Folders checked, but not in the baseline", toPathRows(checked.folders)),
  ];
}

export function formatDiagnosis({ args, host, version }: Context, diagnosis: Diagnosis): string {
  const { scan, baseline, dataDirectory, writeProblem } = diagnosis;
  const verbose = args.flags.has("--verbose");
  const maxRows = verbose ? Number.POSITIVE_INFINITY : MAX_ROWS;

  const entries = listEntries(scan);
  const gaps = entries.filter(({ type }) => type === "unreadable").map(({ source, line }) => [source, line]);
  const partly = describePartlyFollowed(entries).map((text) => [text]);

  const [stored, scanned] = [indexScopesById(baseline), indexScopesById(scan)];
  const scannedRows = scan.scopes.map((scope) => [
    ...toScopeRow(scope),
    stored.has(scope.scope.id) ? "accepted" : "new",
  ]);
  // A stored scope like `CODEX_HOME=/x` is scanned on every run, unless no tool at this depth uses its variable.
  const unscanned = [...stored.values()].filter(({ scope }) => scope.kind === "moved" && !scanned.has(scope.id));

  const listLocations = (found: boolean): Row[] =>
    scan.locations.filter((location) => location.found === found).map(({ tool, source }) => [tool, source]);
  const [present, absent] = [listLocations(true), listLocations(false)];
  const listsFiles = verbose || present.length <= 2 * MAX_ROWS - Math.min(gaps.length + partly.length, MAX_ROWS);
  const summary = `${formatCount(present.length, "file")} found; nothing at ${formatCount(absent.length, "other location")}`;

  return joinLines([
    ...formatSection("Problems", listProblems(diagnosis), maxRows),
    ...formatSection("Unreadable", gaps, maxRows),
    ...formatSection("Not watched in full", partly, maxRows),
    ...formatTextTable([
      ["gledach-snare", version],
      ["Node", `${process.versions.node} on ${host.machine.platform}`],
      ["Data directory", `${toSafePath(dataDirectory)}${writeProblem ? ` (cannot be written: ${writeProblem})` : ""}`],
      ["Baseline", describeBaseline(diagnosis)],
      ...listGuardRows(diagnosis),
    ]),
    "",
    ...formatSection("Scopes scanned", scannedRows, maxRows),
    ...formatSection("Scripts skipped", listSkipRows(scan)),
    ...formatSection("Scopes in the baseline with nothing to scan", unscanned.map(toScopeRow), maxRows),
    ...formatSection("Files found", listsFiles ? present : countFilesByTool(present)),
    ...(verbose ? [...formatSection("Locations with no file", absent), ...formatStoredSections(diagnosis)] : []),
    verbose ? `${summary}.` : `${summary} (--verbose lists them).`,
  ]);
}
