import { loadBaseline } from "../baseline/store.ts";
import { compare } from "../entries/compare.ts";
import { entriesOf } from "../entries/order.ts";
import { Stop } from "../machine/errors.ts";
import { MARKDOWN, TEXT } from "../output/explain/document.ts";
import { explanation } from "../output/explain/explain.ts";
import { formatOf } from "./arguments.ts";
import type { Command } from "./command.ts";
import { survey } from "./survey.ts";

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
    const baseline = loadBaseline(context.dataDirectory());
    const { scan } = await survey(context, baseline, { explain: true });
    const all = entriesOf(scan);
    const unknown = ids.find((id) => !all.some((entry) => entry.id === id));
    if (unknown)
      throw new Stop(
        `no entry has the id ${unknown}: it has changed or been removed, or it needs other folders or --deep`,
      );
    const same = baseline ? compare(baseline, scan).flatMap((diff) => diff.same) : [];
    const accepted = new Map(same.map(([old, now]) => [now.id, old.accepted]));
    const shown = all.filter(({ id }) => ids.length === 0 || ids.includes(id));
    context.out.write(explanation({ all, shown, accepted }, formatOf(context.args) === "markdown" ? MARKDOWN : TEXT));
    return 0;
  },
};
