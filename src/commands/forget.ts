import { loadBaseline, unlessCorrupt, updateBaseline } from "../baseline/store.ts";
import { safePath } from "../entries/safe.ts";
import { Stop } from "../machine/errors.ts";
import { resolve } from "../machine/paths.ts";
import { counted } from "../output/phrases.ts";
import { lines } from "../output/text.ts";
import type { Command } from "./command.ts";
import { realPathOf } from "./folders.ts";
import { warn } from "./warnings.ts";

export const command: Command = {
  name: "forget",
  operands: "<folder…>",
  summary: "Drop a folder from the baseline",
  details: "The folder need not exist. It may also be a settings folder that a variable once named.",
  flags: [],
  async run(context) {
    const { machine, args } = context;
    const data = context.dataDirectory();
    if (args.operands.length === 0) throw new Stop("forget needs a folder");
    if (!loadBaseline(data)) throw new Stop("there is no baseline yet, so no folder is remembered");
    const tell = (message: string): void => warn(context, message);
    const dropped = updateBaseline(data, tell, (loaded, save) => {
      const all = unlessCorrupt(loaded)?.scopes ?? [];
      const found = args.operands.flatMap((written) => {
        // The path as written comes first: a remembered folder may since have become a link to another.
        const [matches] = [resolve(machine.platform, machine.cwd(), written), realPathOf(machine, written)]
          .map((path) => all.filter(({ scope }) => (scope.kind === "moved" ? scope.folder : scope.id) === path))
          .filter((candidates) => candidates.length > 0);
        if (!matches) throw new Stop(`${written} is not a remembered folder; doctor --verbose lists them`);
        return matches;
      });
      save({ scopes: all.filter((scope) => !found.includes(scope)) });
      return [...new Set(found)];
    });
    context.out.write(
      lines(
        dropped.map(
          ({ scope, entries }) =>
            `Forgot ${safePath(scope.id)} and its ${counted(entries.length, "entry", "entries")}.`,
        ),
      ),
    );
    return 0;
  },
};
