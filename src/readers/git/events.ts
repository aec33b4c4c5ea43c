// The events for which git runs a hook, each with a description of when it fires.
import type { Machine } from "../../machine/machine.ts";
import { basename, foldCase } from "../../machine/paths.ts";
import type { Heading } from "../shared/hooks/handler.ts";

const RECEIVING = "when this repository receives a push";
const PERFORCE = "when `git p4` submits a change";

export const EVENTS: Readonly<Record<string, string>> = {
  "post-index-change": "whenever git writes its index, which `git status` can do",
  "reference-transaction": "whenever a branch or another ref moves",
  "post-checkout": "after a clone, a checkout or a switch of branch",
  "post-merge": "after a merge or a pull",
  "post-rewrite": "after a rebase, or a commit that amends",
  "pre-auto-gc": "before git tidies the repository by itself",
  "pre-commit": "before each commit",
  "pre-merge-commit": "before a merge is committed",
  "prepare-commit-msg": "before a commit's message is edited",
  "commit-msg": "once a commit's message is written",
  "post-commit": "after each commit",
  "pre-rebase": "before a rebase",
  "pre-push": "before each push",
  "applypatch-msg": "before `git am` applies a patch",
  "pre-applypatch": "before `git am` commits a patch",
  "post-applypatch": "after `git am` has committed a patch",
  "sendemail-validate": "before `git send-email` sends a patch",
  "pre-receive": RECEIVING,
  update: RECEIVING,
  "proc-receive": RECEIVING,
  "post-receive": RECEIVING,
  "post-update": RECEIVING,
  "push-to-checkout": RECEIVING,
  "p4-changelist": PERFORCE,
  "p4-prepare-changelist": PERFORCE,
  "p4-post-changelist": PERFORCE,
  "p4-pre-submit": PERFORCE,
};

/**
 * Returns the event that a hook file is named after, if any. Letter case is ignored except on a Linux disk: a revision
 * may be checked out on a case-insensitive file system.
 */
export function eventOf(path: string, { platform, root }: Machine): string | undefined {
  const name = platform === "linux" && root === undefined ? basename(path) : foldCase(basename(path));
  const event = platform === "win32" ? name.replace(/\.exe$/, "") : name;
  return Object.hasOwn(EVENTS, event) ? event : undefined;
}

export function mayRun(path: string, { platform, files }: Machine): boolean {
  return platform === "win32" || files.isExecutable(path);
}

export function isActiveHook(path: string, machine: Machine): boolean {
  return eventOf(path, machine) !== undefined && mayRun(path, machine);
}

/** `post-index-change` counts as a startup event, because agents run `git status` when they start. */
export function headingOf(event: string, name?: string): Heading {
  return { when: event === "post-index-change" ? "start" : "event", event, name };
}
