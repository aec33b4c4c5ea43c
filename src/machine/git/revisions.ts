// What `A B`, `A..B`, `A...B`, `A` and nothing at all stand for.
import { Stop } from "../errors.ts";
import { ask, git } from "./run.ts";

const UPSTREAM = /@\{(?:u|upstream|push)\}/i;

export interface Sides {
  /** The top of the work tree, or the folder of a bare repository. */
  top: string;
  /** Ids of trees. `after` is absent for the working tree. */
  before: string;
  after: string | undefined;
  /** What `rev-list` takes for the commits between them. Absent when a side is a tree and no commit. */
  commits(): string[] | undefined;
}

export function openRepository(folder: string): { top: string; isBare: boolean } {
  const { ok, stdout, stderr } = git(folder, "rev-parse", ["--is-inside-work-tree"]);
  if (/unknown option: --no-optional-locks/i.test(stderr)) throw new Stop("this needs git 2.15 or newer");
  if (stderr.includes("dubious ownership"))
    throw new Stop(`git refuses ${folder}: another user owns it (see safe.directory)`);
  if (!ok && stderr.includes("not a git repository")) throw new Stop(`${folder} is not in a git repository`);
  if (!ok) throw new Stop(`git cannot open ${folder}: ${stderr.split("\n", 1)[0]}`);
  const isBare = stdout.toString().trim() !== "true";
  return { top: (isBare ? undefined : ask(folder, "rev-parse", "--show-toplevel")) ?? folder, isBare };
}

function isShallow(top: string): boolean {
  return ask(top, "rev-parse", "--is-shallow-repository") === "true";
}

function idOf(top: string, revision: string, kind: "commit" | "tree"): string | undefined {
  const verify = (name: string): string | undefined =>
    ask(top, "rev-parse", "--verify", "--quiet", "--end-of-options", name);
  // In two steps, because a suffix would become part of a `:/text` search.
  const object = verify(revision);
  return object && /^[0-9a-f]+$/.test(object) ? verify(`${object}^{${kind}}`) : undefined;
}

export function resolveRevision(top: string, revision: string, kind: "commit" | "tree"): string {
  if (revision.startsWith("-")) throw new Stop(`unknown revision ${revision}: a revision cannot start with a dash`);
  const id = idOf(top, revision, kind);
  if (id) return id;
  if (UPSTREAM.test(revision))
    throw new Stop("the branch has no upstream; name what to compare, as in: diff HEAD...origin/main");
  if (isShallow(top))
    throw new Stop(`revision ${revision} is not in this shallow clone; fetch it, or run git fetch --unshallow`);
  throw new Stop(`unknown revision ${revision}`);
}

function mergeBase(top: string, left: string, right: string): string {
  const base = ask(top, "merge-base", resolveRevision(top, left, "commit"), resolveRevision(top, right, "commit"));
  if (base) return base;
  if (isShallow(top))
    throw new Stop(`this shallow clone does not go back to where ${left} and ${right} meet; run git fetch --unshallow`);
  throw new Stop(`${left} and ${right} have no common ancestor`);
}

/** The revisions that are compared. With no second it is the working tree. */
function revisionsOf(
  top: string,
  first: string,
  second: string | undefined,
  dots: string | undefined,
): [string, string | undefined] {
  if (!dots) return [first, second];
  const left = first.slice(0, first.indexOf(dots)) || "HEAD";
  const right = first.slice(first.indexOf(dots) + dots.length) || "HEAD";
  return [dots === "..." ? mergeBase(top, left, right) : left, right];
}

export function resolveSides(folder: string, revisions: string[]): Sides & { names: [string, string] } {
  const [first = "HEAD...@{upstream}", second] = revisions;
  const dots = ["...", ".."].find((candidate) => first.includes(candidate));
  if (revisions.length > 2 || (dots && second !== undefined))
    throw new Stop("diff takes two revisions at most: A B, A...B or A");
  const { top, isBare } = openRepository(folder);
  const [left, right] = revisionsOf(top, first, second, dots);
  if (right === undefined && isBare)
    throw new Stop("there is no working tree here to compare with; name two revisions");
  let ends: (string | undefined)[] | undefined;
  return {
    top,
    names: [left, right ?? "the working tree"],
    before: resolveRevision(top, left, "tree"),
    after: right === undefined ? undefined : resolveRevision(top, right, "tree"),
    commits() {
      ends ??= [left, right ?? "HEAD"].map((revision) => idOf(top, revision, "commit"));
      const [base, tip] = ends;
      return base && tip ? [tip, `^${base}`] : undefined;
    },
  };
}
