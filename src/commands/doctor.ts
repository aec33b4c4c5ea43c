import type { Baseline } from "../baseline/baseline.ts";
import { writeObstacle } from "../baseline/data-files.ts";
import { loadBaseline } from "../baseline/store.ts";
import { safePath } from "../entries/safe.ts";
import { allSeen } from "../entries/scan.ts";
import { Stop } from "../machine/errors.ts";
import { counted } from "../output/phrases.ts";
import { tableText } from "../output/tables.ts";
import { lines } from "../output/text.ts";
import type { Command, Context } from "./command.ts";
import { dataOf, safeMessage } from "./steps.ts";
import { survey } from "./targets.ts";

function examine(data: string): { baseline?: Baseline; health: string } {
  try {
    const baseline = loadBaseline(data);
    if (!baseline) return { health: "none yet; check records one" };
    const scopes = [...baseline.values()];
    const entries = counted(
      scopes.reduce((sum, { entries }) => sum + entries.length, 0),
      "entry",
      "entries",
    );
    const deep = scopes.filter((scope) => scope.deep).length;
    const depth = deep === 0 ? "not deep" : deep === scopes.length ? "deep" : `deep in ${deep} of them`;
    return { baseline, health: `healthy: ${entries} in ${counted(scopes.length, "scope")}, ${depth}` };
  } catch (error) {
    if (error instanceof Stop) return { health: `not usable: ${safeMessage(error.message)}` };
    throw error;
  }
}

function section(title: string, rows: string[][]): string[] {
  return rows.length > 0 ? ["", title, ...tableText(rows).map((row) => `  ${row}`)] : [];
}

async function run(context: Context): Promise<0> {
  const data = dataOf(context);
  const verbose = context.args.flags.has("--verbose");
  const { baseline, health } = examine(data);
  const { scan } = await survey(context, baseline);
  const obstacle = writeObstacle(data);
  const unreadable = allSeen(scan).filter(({ entry }) => entry.event === "unreadable" && entry.type === "unreadable");
  const places = scan.places();
  const rowsOf = (found: boolean): string[][] =>
    places.filter((place) => place.found === found).map(({ tool, source }) => [tool, source]);
  const depth = (deep: boolean): string => (deep ? "deep" : "default");
  const read = scan.scopes.map(({ scope, deep }) => [
    safePath(scope.id),
    depth(deep),
    baseline?.has(scope.id) ? "remembered" : "new",
  ]);
  const remembered = [...(baseline?.values() ?? [])].map(({ scope, deep }) => [safePath(scope.id), depth(deep)]);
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
      ...section("Files found", rowsOf(true)),
      ...section(
        "Unreadable",
        unreadable.map(({ entry }) => [entry.source, entry.line]),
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
