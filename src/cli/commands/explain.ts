import { UserError } from "../../machine/errors.ts";
import type { ScannedEntry } from "../../model/entry.ts";
import { MARKDOWN, TEXT } from "../../output/explain/document.ts";
import { explanation } from "../../output/explain/explain.ts";
import { nothingFound } from "../../output/phrases.ts";
import { entriesOf } from "../../scan/entries/order.ts";
import { loadBaseline } from "../../store/store.ts";
import { comparerFor } from "../../workflows/baseline/compare-to-baseline.ts";
import { maskerFor } from "../../workflows/reports/mask-digests.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { narrowedBy } from "../../workflows/scopes/under-filter.ts";
import { formatOf } from "../invocation/arguments.ts";
import type { Command } from "../invocation/command.ts";

export const command: Command = {
  name: "explain",
  operands: "[folder…]",
  summary: "Say when each entry runs, what it reaches and who accepted it",
  details:
    "Reads the files afresh and stores nothing. Scripts are always followed; --deep adds the other deep entries.",
  flags: ["--recursive", "--only", "--under", "--deep", "--no-deep", "--all", "--format"],
  formats: ["text", "markdown"],
  async run(context) {
    const { ids } = context.args;
    const baseline = loadBaseline(context.dataDirectory());
    const { scan } = await scanSelectedScopes(context, baseline, { explain: true });
    const mask = maskerFor(context, [scan]);
    const entries = entriesOf(scan);
    const unknown = ids.find((id) => !entries.some((entry) => mask.idsOf(entry).includes(id)));
    if (unknown)
      throw new UserError(
        `no entry has the id ${unknown}: it has changed or been removed, or it needs other folders or --deep`,
      );
    const comparer = await comparerFor(context, scan, Boolean(baseline?.repositories.length));
    const same = baseline ? comparer.against(baseline).diffs.flatMap((diff) => diff.same) : [];
    const accepted = new Map(same.map(([old, now]) => [mask.entry(now).id, old.accepted]));
    const isNamed = (entry: ScannedEntry): boolean =>
      ids.length === 0 || mask.idsOf(entry).some((id) => ids.includes(id));
    const all = entries.map(mask.entry);
    const shown = entries.filter(narrowedBy(context, scan).picks).filter(isNamed).map(mask.entry);
    const layout = formatOf(context.args) === "markdown" ? MARKDOWN : TEXT;
    const isDeep = scan.scopes.some(({ coverage }) => coverage.deep);
    context.out.write(shown.length > 0 ? explanation({ all, shown, accepted }, layout) : nothingFound(isDeep));
    return 0;
  },
};
