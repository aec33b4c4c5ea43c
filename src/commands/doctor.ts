import { writeObstacle } from "../baseline/data-files.ts";
import { FORMAT } from "../baseline/formats.ts";
import { type Baseline, loadBaseline } from "../baseline/store.ts";
import { entriesOf } from "../entries/order.ts";
import { safePath } from "../entries/safe.ts";
import { scopesById } from "../entries/scopes.ts";
import { Stop } from "../machine/errors.ts";
import type { ScopeSnapshot } from "../model/snapshot.ts";
import { counted } from "../output/phrases.ts";
import { tableText } from "../output/tables.ts";
import { lines } from "../output/text.ts";
import type { Command, Context } from "./command.ts";
import { survey } from "./survey.ts";
import { safeMessage } from "./warnings.ts";

function examine(data: string): { baseline?: Baseline; health: string } {
  try {
    const baseline = loadBaseline(data);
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
    if (error instanceof Stop) return { health: `not usable: ${safeMessage(error.message)}` };
    throw error;
  }
}

function section(title: string, rows: string[][]): string[] {
  return rows.length > 0 ? ["", title, ...tableText(rows).map((row) => `  ${row}`)] : [];
}

async function run(context: Context): Promise<0> {
  const data = context.dataDirectory();
  const verbose = context.args.flags.has("--verbose");
  const { baseline, health } = examine(data);
  const { scan } = await survey(context, baseline, { places: true });
  const obstacle = writeObstacle(data);
  const unreadable = entriesOf(scan).filter(({ type }) => type === "unreadable");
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
  context.out.write(
    lines([
      ...tableText([
        ["gledach-snare", context.version],
        ["Node", `${process.versions.node} on ${context.machine.platform}`],
        ["Data directory", `${safePath(data)}${obstacle ? ` (cannot be written: ${obstacle})` : ""}`],
        ["Baseline", health],
      ]),
      ...section("Scopes read", read),
      ...section("Scopes kept, in which there is nothing to read", unread),
      ...section("Files found", rowsOf(true)),
      ...section(
        "Unreadable",
        unreadable.map(({ source, line }) => [source, line]),
      ),
      ...(verbose ? [...section("Not there", rowsOf(false)), ...section("Scopes remembered", remembered)] : []),
      "",
      verbose ? `${summary}.` : `${summary} (--verbose lists them).`,
    ]),
  );
  return 0;
}

export const command: Command = {
  name: "doctor",
  operands: "[folder…]",
  summary: "Show the data directory, the baseline's health and which settings files exist",
  details: "Writes nothing, and never prints a hook's command.",
  flags: ["--deep", "--no-deep", "--verbose"],
  run,
};
