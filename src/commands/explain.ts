import { loadBaseline } from "../baseline/store.ts";
import { allSeen } from "../entries/scan.ts";
import { Stop } from "../machine/errors.ts";
import { MARKDOWN, TEXT } from "../output/explain/document.ts";
import { explanation } from "../output/explain/explain.ts";
import { formatOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { dataOf } from "./steps.ts";
import { survey } from "./targets.ts";

export const command: Command = {
  name: "explain",
  operands: "[folder…]",
  summary: "Say when each entry runs, what it reaches and who accepted it",
  details:
    "Reads the files afresh and stores nothing. Scripts are always followed; --deep adds the other deep entries.",
  flags: ["--only", "--deep", "--no-deep", "--all", "--format"],
  formats: ["text", "markdown"],
  async run(context) {
    const { ids } = context.args;
    const baseline = loadBaseline(dataOf(context));
    const { scan } = await survey(context, baseline, true);
    const all = allSeen(scan);
    const unknown = ids.find((id) => !all.some(({ entry }) => entry.id === id));
    if (unknown)
      throw new Stop(
        `no entry has the id ${unknown}: it has changed or been removed, or it needs other folders or --deep`,
      );
    const remembered = scan.scopes.flatMap(({ scope }) => baseline?.get(scope.id)?.entries ?? []);
    const accepted = new Map(remembered.map(({ entry, accepted }) => [entry.id, accepted]));
    const shown = all.filter(({ entry }) => ids.length === 0 || ids.includes(entry.id));
    context.out.write(explanation({ all, shown, accepted }, formatOf(context.args) === "markdown" ? MARKDOWN : TEXT));
    return 0;
  },
};
