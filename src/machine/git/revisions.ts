// Resolves the revision arguments of `diff` (`A B`, `A..B`, `A...B`, `A` or none) to the two trees to compare.
import { UserError } from "../errors.ts";
import { createGitError, isCleanExit, queryGit, runGit } from "./process/run-git.ts";

const UPSTREAM = /@\{(?:u|upstream|push)\}/i;
/** Git prints these even with `--quiet`, for a name that is ambiguous, has the wrong type or lacks an upstream. */
const NOT_A_REVISION = /expected \w+ type|is ambiguous|upstream|push|no such branch|does not point to a branch/;
/** Every repository has the empty tree. Its id depends on the repository's hash function. */
const EMPTY_TREE = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

export interface DiffSides {
  /** The root of the work tree, or the folder of a bare repository. */
  top: string;
  /** The ids of the two trees. `after` is undefined for the working tree. */
  before: string;
  after: string | undefined;
  /**
   * Returns the `rev-list` arguments for the commits between the sides. It returns undefined if a side is not a commit,
   * or if a shallow clone lacks some of those commits.
   */
  commits(): string[] | undefined;
}

export function openRepository(folder: string): { top: string; isBare: boolean } {
  const result = runGit(folder, "rev-parse", ["--is-inside-work-tree"]);
  const { ok, stdout, stderr } = result;
  if (/unknown option: --no-optional-locks/i.test(stderr)) throw new UserError("this needs git 2.15 or newer");
  if (stderr.includes("dubious ownership"))
    throw new UserError(`git refuses ${folder}: another user owns it (see safe.directory)`);
  if (!ok && stderr.includes("not a git repository")) throw new UserError(`${folder} is not in a git repository`);
  if (!ok) throw createGitError(`open ${folder}`, result);
  const isBare = stdout.toString().trim() !== "true";
  return { top: (isBare ? undefined : queryGit(folder, "rev-parse", "--show-toplevel")) ?? folder, isBare };
}

export function isShallow(top: string): boolean {
  return queryGit(top, "rev-parse", "--is-shallow-repository") === "true";
}

/** Whether HEAD is on a branch that has no commit yet, as opposed to a damaged branch. */
export function isUnborn(top: string): boolean {
  return runGit(top, "rev-list", ["--max-count=0", "--default", "HEAD"]).stderr.includes(
    "does not have any commits yet",
  );
}

export function findObjectId(top: string, revision: string, kind: "commit" | "tree"): string | undefined {
  const verify = (name: string): string | undefined => {
    const result = runGit(top, "rev-parse", ["--verify", "--quiet", "--end-of-options", name]);
    const isPastReflog = name.includes("@{") && result.status === 128 && result.stderr === "";
    if (!isCleanExit(result) && !isPastReflog && !NOT_A_REVISION.test(result.stderr))
      throw createGitError(`look up ${revision}`, result);
    return result.ok ? result.stdout.toString().trim() : undefined;
  };
  // Resolve in two steps, because a `^{tree}` suffix would become part of the pattern in a `:/text` search.
  const object = verify(revision);
  return object && /^[0-9a-f]+$/.test(object) ? verify(`${object}^{${kind}}`) : undefined;
}

/** Returns the parents that a commit object names, including those that a shallow clone lacks. */
export function readParentIds(top: string, id: string): string[] {
  const header = /^tree \w+\n((?:parent \w+\n)*)/.exec(queryGit(top, "cat-file", "commit", id) ?? "");
  return header?.[1]?.match(/(?<=parent )\w+/g) ?? [];
}

export function resolveRevision(top: string, revision: string, kind: "commit" | "tree"): string {
  if (revision.startsWith("-"))
    throw new UserError(`unknown revision ${revision}: a revision cannot start with a dash`);
  const id = findObjectId(top, revision, kind);
  if (id) return id;
  if (UPSTREAM.test(revision))
    throw new UserError("the branch has no upstream; name what to compare, as in: diff HEAD...origin/main");
  if (isShallow(top))
    throw new UserError(`revision ${revision} is not in this shallow clone; fetch it, or run git fetch --unshallow`);
  throw new UserError(`unknown revision ${revision}`);
}

export function getEmptyTree(top: string): string {
  return queryGit(top, "rev-parse", "--show-object-format") === "sha256" ? EMPTY_TREE.sha256 : EMPTY_TREE.sha1;
}

/** Returns the id of HEAD's tree, which is the empty tree before the first commit. */
function resolveHeadTree(top: string): string {
  const id = findObjectId(top, "HEAD", "tree");
  if (id) return id;
  return isUnborn(top) ? getEmptyTree(top) : resolveRevision(top, "HEAD", "tree");
}

function findMergeBase(top: string, left: string, right: string): string {
  const base = queryGit(top, "merge-base", resolveRevision(top, left, "commit"), resolveRevision(top, right, "commit"));
  if (base) return base;
  if (isShallow(top))
    throw new UserError(
      `this shallow clone does not go back to where ${left} and ${right} meet; run git fetch --unshallow`,
    );
  throw new UserError(`${left} and ${right} have no common ancestor`);
}

/** Returns the two revisions to compare. The second is undefined for the working tree. */
function parseRevisionArguments(
  top: string,
  first: string,
  second: string | undefined,
  dots: string | undefined,
): [string, string | undefined] {
  if (!dots) return [first, second];
  const left = first.slice(0, first.indexOf(dots)) || "HEAD";
  const right = first.slice(first.indexOf(dots) + dots.length) || "HEAD";
  return [dots === "..." ? findMergeBase(top, left, right) : left, right];
}

/** Git credits the oldest commit of a shallow clone with the changes of all the missing commits before it. */
function lacksCommitsInRange(top: string, range: readonly string[]): boolean {
  if (!isShallow(top)) return false;
  const oldest = queryGit(top, "rev-list", "--max-parents=0", ...range, "--")?.match(/\w+/g) ?? [];
  return oldest.some((id) => readParentIds(top, id).some((parent) => !findObjectId(top, parent, "commit")));
}

function findCommitRange(top: string, left: string, right: string): string[] | undefined {
  const [base, tip] = [left, right].map((revision) => findObjectId(top, revision, "commit"));
  const range = base && tip ? [tip, `^${base}`] : undefined;
  return range && !lacksCommitsInRange(top, range) ? range : undefined;
}

/** Resolves the arguments. With none, it compares the upstream branch with its merge base with HEAD. */
export function resolveDiffSides(folder: string, revisions: string[]): DiffSides & { names: [string, string] } {
  const [first = "HEAD...@{upstream}", second] = revisions;
  const dots = ["...", ".."].find((candidate) => first.includes(candidate));
  if (revisions.length > 2 || (dots && second !== undefined))
    throw new UserError("diff takes two revisions at most: A B, A...B or A");
  const { top, isBare } = openRepository(folder);
  const [left, right] = parseRevisionArguments(top, first, second, dots);
  if (right === undefined && isBare)
    throw new UserError("there is no working tree here to compare with; name two revisions");
  let found: { range?: string[] } | undefined;
  return {
    top,
    names: [left, right ?? "the working tree"],
    before: left === "HEAD" ? resolveHeadTree(top) : resolveRevision(top, left, "tree"),
    after: right === undefined ? undefined : resolveRevision(top, right, "tree"),
    commits() {
      found ??= { range: findCommitRange(top, left, right ?? "HEAD") };
      return found.range;
    },
  };
}
