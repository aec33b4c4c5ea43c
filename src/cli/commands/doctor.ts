import { UserError } from "../../machine/errors.ts";
import type { ScopeSnapshot } from "../../model/snapshot.ts";
import { counted, partlyFollowed } from "../../output/phrases.ts";
import { tableText } from "../../output/tables.ts";
import { lines } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { entriesOf } from "../../scan/entries/order.ts";
import { scopesById } from "../../scan/scopes.ts";
import { loadChecked } from "../../store/checked.ts";
import { writeObstacle } from "../../store/data-files.ts";
import { FORMAT } from "../../store/formats.ts";
import { type LoadedBaseline, loadBaseline } from "../../store/store.ts";
import { requireNoLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { skipRows } from "../../workflows/scopes/skip-patterns.ts";
import type { Command, Context } from "../invocation/command.ts";
import { safeMessage } from "../printing/warnings.ts";

function examine(context: Context): { baseline?: LoadedBaseline; health: string; isBroken?: boolean } {
  try {
    const baseline = loadBaseline(context.dataDirectory());
    if (!baseline) requireNoLostBaseline(context);
    if (!baseline) return { health: "none yet; check records one" };
    const { scopes, format } = baseline;
    const entries = counted(
      scopes.reduce((sum, { entries }) => sum + entries.length, 0),
      "entry",
      "entries",
    );
    const deep = scopes.filter(({ coverage }) => coverage.deep).length;
    const depth = deep === 0 ? "not deep" : deep === scopes.length ? "deep" : `deep in ${deep} of them`;
    const age = format < FORMAT ? `; in format ${format} until the next accept` : "";
    return { baseline, health: `healthy: ${entries} in ${counted(scopes.length, "scope")}, ${depth}${age}` };
  } catch (error) {
    if (error instanceof UserError) return { health: `not usable: ${safeMessage(error.message)}`, isBroken: true };
    throw error;
  }
}

/** Without `--verbose`, no section has more rows than this, so that all of them fit a screen. */
const MOST_ROWS = 4;

function section(title: string, rows: string[][], most: number): string[] {
  const shown = rows.length > most ? rows.slice(0, most - 1) : rows;
  const rest = shown.length < rows.length ? [`and ${rows.length - shown.length} more`] : [];
  return rows.length > 0 ? [title, ...[...tableText(shown), ...rest].map((row) => `  ${row}`), ""] : [];
}

/** `claude 412, codex 2`, a few to a row. */
function countsByTool(found: string[][]): string[][] {
  const counts = new Map<string, number>();
  for (const [tool = ""] of found) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  const all = [...counts].map(([tool, count]) => `${tool} ${count}`);
  return all.flatMap((_one, index) => (index % 6 === 0 ? [[all.slice(index, index + 6).join(", ")]] : []));
}

async function run(context: Context): Promise<0> {
  const data = context.dataDirectory();
  const verbose = context.args.flags.has("--verbose");
  const { baseline, health, isBroken } = examine(context);
  const { scan } = await scanSelectedScopes(context, baseline, { places: true });
  const obstacle = writeObstacle(data);
  const unreadable = entriesOf(scan).filter(({ type }) => type === "unreadable");
  const partly = partlyFollowed(entriesOf(scan)).map((row) => [row]);
  const { places } = scan;
  const rowsOf = (found: boolean): string[][] =>
    places.filter((place) => place.found === found).map(({ tool, source }) => [tool, source]);
  const rowOf = ({ scope, coverage }: ScopeSnapshot): string[] => [
    safePath(scope.id),
    coverage.deep ? "deep" : "default",
  ];
  const known = scopesById(baseline);
  const read = scan.scopes.map((one) => [...rowOf(one), known.has(one.scope.id) ? "remembered" : "new"]);
  const remembered = [...known.values()].map(rowOf);
  // Every run reads every remembered variable's folder, unless it has no tool for that variable.
  const scanned = scopesById(scan);
  const unread = [...known.values()].filter(({ scope }) => scope.kind === "moved" && !scanned.has(scope.id)).map(rowOf);
  const summary = `${counted(rowsOf(true).length, "file")} found; nothing at ${counted(rowsOf(false).length, "other location")}`;
  const checked = loadChecked(data);
  const most = verbose ? Number.POSITIVE_INFINITY : MOST_ROWS;
  const problems = [
    ...(isBroken ? [["Baseline", health]] : []),
    ...(obstacle ? [["Data directory", `cannot be written: ${obstacle}`]] : []),
    ...(checked.problem ? [["Checked folders", safeMessage(checked.problem)]] : []),
  ];
  const states = (baseline?.repositories ?? []).flatMap(({ id, states }) =>
    states.map(({ branch }) => [safePath(id), safePath(branch)]),
  );
  const hasRoom =
    verbose || rowsOf(true).length <= 2 * MOST_ROWS - Math.min(unreadable.length + partly.length, MOST_ROWS);
  context.out.write(
    lines([
      ...section("Problems", problems, most),
      ...section(
        "Unreadable",
        unreadable.map(({ source, line }) => [source, line]),
        most,
      ),
      ...section("Not watched in full", partly, most),
      ...tableText([
        ["gledach-snare", context.version],
        ["Node", `${process.versions.node} on ${context.machine.platform}`],
        ["Data directory", `${safePath(data)}${obstacle ? ` (cannot be written: ${obstacle})` : ""}`],
        ["Baseline", isBroken ? "not usable" : health],
      ]),
      "",
      ...section("Scopes read", read, most),
      ...section("Scripts skipped", skipRows(scan), Number.POSITIVE_INFINITY),
      ...section("Scopes kept, in which there is nothing to read", unread, most),
      ...section("Files found", hasRoom ? rowsOf(true) : countsByTool(rowsOf(true)), Number.POSITIVE_INFINITY),
      ...(verbose
        ? [
            ...section("Not there", rowsOf(false), most),
            ...section("Scopes remembered", remembered, most),
            ...section("Roots that --all searches below", baseline?.roots.map((root) => [safePath(root)]) ?? [], most),
            ...section("Branches remembered", states, most),
            ...section(
              "Folders checked, and not remembered",
              checked.folders.map((folder) => [safePath(folder)]),
              most,
            ),
          ]
        : []),
      verbose ? `${summary}.` : `${summary} (--verbose lists them).`,
    ]),
  );
  return 0;
}

export const command: Command = {
  name: "doctor",
  operands: "[folder…]",
  summary: "Show the data directory, the baseline's health and which settings files exist",
  details:
    "Problems come first, and --verbose has what does not fit a screen. It writes nothing, and never prints a hook's command.",
  flags: ["--deep", "--no-deep", "--verbose"],
  run,
};
