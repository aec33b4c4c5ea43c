import { exported, type LeftOut } from "../../approvals/exporting.ts";
import { approvalsText } from "../../approvals/file-format.ts";
import { detailsOf } from "../../approvals/wording.ts";
import { UserError } from "../../machine/errors.ts";
import { relativeIfInside } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import { counted } from "../../output/phrases.ts";
import { scopesById } from "../../scan/scopes.ts";
import { loadBaseline } from "../../store/store.ts";
import { comparerFor } from "../../workflows/baseline/compare-to-baseline.ts";
import { requireNoLostBaseline } from "../../workflows/baseline/lost-baseline.ts";
import { scanSelectedScopes } from "../../workflows/scopes/scan-scopes.ts";
import { existingFolder } from "../../workflows/user-paths.ts";
import type { Command, Context } from "../invocation/command.ts";
import { warn } from "../printing/warnings.ts";

const REASONS: Record<LeftOut, string> = {
  outside: "from outside the folder",
  git: "from .git",
  ignored: "from files that git ignores or that are local",
  filled: "with values from other files",
  uncommitted: "that a scan of HEAD does not find",
  changed: "changed since being accepted",
};

async function run(context: Context): Promise<0> {
  const { machine, args } = context;
  const [written, ...others] = args.operands;
  if (others.length > 0) throw new UserError("export takes one folder");
  const workTreeOf = workTreesOn(machine);
  const named = existingFolder(machine, written ?? ".");
  const root = workTreeOf(named)?.root;
  const folder = written === undefined ? (root ?? named) : named;
  const baseline = loadBaseline(context.dataDirectory());
  if (!baseline) requireNoLostBaseline(context);
  if (!baseline) throw new UserError("there is no baseline yet, so nothing is accepted; run review or accept first");
  const inStates = baseline.repositories.flatMap(({ states }) => states.flatMap((state) => state.folders));
  const remembered = [
    ...baseline.scopes.flatMap(({ scope }) => (scope.kind === "folder" ? [scope.id] : [])),
    ...inStates.flatMap((one) => (root === undefined ? [] : [root + one.scope.id.slice(one.root.length)])),
  ];
  // A folder above may have read this one's files as its own.
  const isRelated = (id: string): boolean =>
    (relativeIfInside(folder, id) ?? (root && relativeIfInside(id, folder))) !== undefined &&
    workTreeOf(id)?.root === root;
  const operands = [
    ...new Set([folder, ...remembered.filter((id) => isRelated(id) && machine.files.kind(id) === "folder")]),
  ];
  const { scan } = await scanSelectedScopes({ ...context, args: { ...args, operands: operands.sort() } }, baseline, {
    keeps: () => true,
  });
  const { before, diffs } = (await comparerFor(context, scan, true)).against(baseline);
  const known = scopesById(before);
  const own = diffs.filter(({ after: { scope } }) => scope.kind === "folder");
  if (!own.some(({ after: { scope } }) => known.has(scope.id)))
    throw new UserError(`nothing in ${folder} has been accepted; run review or accept there first`);
  const { leftOut, ...approvals } = await exported(machine, scan, own, folder);
  context.out.write(approvalsText(approvals));
  if (root === undefined)
    warn(
      context,
      `${folder} is not in a git work tree, so private entries cannot be told from shared ones. Read the export before you share it`,
    );
  const personal = approvals.entries.filter((one) =>
    [one.line, ...detailsOf(one)].some((text) => /<(?:project|home)>/.test(text)),
  );
  if (personal.length > 0)
    warn(
      context,
      `${counted(personal.length, "approval names", "approvals name")} this checkout or home by its absolute path, and will match only there. Use a relative path or a variable in the hook`,
    );
  const counts = Object.entries(REASONS).flatMap(([why, words]) => {
    const count = leftOut.get(why as LeftOut);
    return count ? [`${counted(count, "entry", "entries")} ${words}`] : [];
  });
  if (counts.length > 0) warn(context, `left out ${counts.join(", ")}`);
  const pending = own.flatMap(({ after: { scope }, changes }) =>
    relativeIfInside(folder, scope.id) === undefined ? [] : changes,
  );
  if (pending.length > 0)
    warn(context, `${counted(pending.length, "change is", "changes are")} still pending, and not in this export`);
  return 0;
}

export const command: Command = {
  name: "export",
  operands: "[folder]",
  summary: "Print a folder's accepted entries, for a team to use with --approved",
  details:
    "With no folder it is the current work tree. It leaves out, and counts, what is outside the folder or not\n" +
    "committed. It writes nothing: redirect it to a file.",
  flags: [],
  run,
};
