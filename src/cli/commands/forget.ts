import { withoutScopes } from "../../compare/branches/updating.ts";
import { UserError } from "../../machine/errors.ts";
import { relativeIfInside, resolve } from "../../machine/paths.ts";
import type { Scope } from "../../model/snapshot.ts";
import { counted } from "../../output/phrases.ts";
import { lines } from "../../output/text.ts";
import { safePath } from "../../redact/safe.ts";
import { scopeFromId, scopesById } from "../../scan/scopes.ts";
import { emptyBaseline } from "../../store/apply-accepted.ts";
import { loadChecked, updateChecked } from "../../store/checked.ts";
import { loadBaseline, unlessCorrupt } from "../../store/store.ts";
import { forgetAlarms, openAlarms } from "../../workflows/baseline/alarms.ts";
import { requireNoLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import { saveBaseline } from "../../workflows/baseline/save-baseline.ts";
import { realPathOf } from "../../workflows/user-paths.ts";
import type { Command } from "../invocation/command.ts";
import { warn } from "../printing/warnings.ts";

function folderOf(scope: Scope): string {
  return scope.kind === "moved" ? scope.folder : scope.id;
}

export const command: Command = {
  name: "forget",
  operands: "<folder…>",
  summary: "Drop a folder from the baseline",
  details: "The folder need not exist. It may also be a settings folder that a variable once named.",
  flags: [],
  async run(context) {
    const { machine, args } = context;
    const data = context.dataDirectory();
    if (args.operands.length === 0) throw new UserError("forget needs a folder");
    if (!loadBaseline(data)) {
      requireNoLostBaseline(context);
      throw new UserError("there is no baseline yet, so no folder is remembered");
    }
    const alarmed = [...openAlarms(context).byScope.keys()].flatMap((id) => scopeFromId(id) ?? []);
    const checked = [...loadChecked(data).folders, ...alarmed.map(folderOf)];
    const [unchecked, unrooted]: [string[], string[]] = [[], []];
    const dropped = saveBaseline(context, (loaded, save) => {
      const baseline = unlessCorrupt(loaded) ?? emptyBaseline();
      const { scopes: all, roots } = baseline;
      const found = args.operands.flatMap((written) => {
        // The path as written comes first: a remembered folder may since have become a link to another.
        const paths = [resolve(machine.platform, machine.cwd(), written), realPathOf(machine, written)];
        const [matches] = paths
          .map((path) => all.filter(({ scope }) => folderOf(scope) === path))
          .filter((candidates) => candidates.length > 0);
        const listed = paths.find((path) => checked.includes(path));
        const root = paths.find((path) => roots.includes(path));
        if (root) unrooted.push(root);
        if (!matches && !listed && !root)
          throw new UserError(`${written} is not a remembered folder; doctor --verbose lists them`);
        if (listed) unchecked.push(listed);
        return matches ?? [];
      });
      const ids = new Set([...found.map(({ scope }) => scope.id), ...unrooted]);
      if (ids.size > 0) save(withoutScopes(baseline, ids));
      return new Map(found.map(({ scope, entries }) => [scope.id, entries.length]));
    });
    // What only the search below a root had found goes with that root.
    const remembered = scopesById(loadBaseline(data));
    const isForgotten = (scope: Scope): boolean =>
      unchecked.includes(folderOf(scope)) ||
      (!remembered.has(scope.id) && unrooted.some((root) => relativeIfInside(root, scope.id) !== undefined));
    const forgotten = alarmed.filter(isForgotten).map(({ id }) => id);
    forgetAlarms(context, [...dropped.keys(), ...forgotten]);
    const warning = updateChecked(data, [], [...unchecked, ...forgotten]);
    if (warning) warn(context, warning);
    const counts = new Map([...unchecked.map((folder) => [folder, 0] as const), ...dropped]);
    context.out.write(
      lines([...counts].map(([id, count]) => `Forgot ${safePath(id)} and its ${counted(count, "entry", "entries")}.`)),
    );
    const stopped = (root: string): string =>
      `--all no longer searches below ${safePath(root)}. The folders that were accepted there stay remembered.`;
    context.out.write(lines(unrooted.map(stopped)));
    return 0;
  },
};
