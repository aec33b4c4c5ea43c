// The events for which git runs a hook, each with a description of when it fires.
import type { Machine } from "../../../machine/machine.ts";
import { basename, foldCase } from "../../../machine/paths.ts";
import type { FindingHeader } from "../../shared/hooks/handler.ts";

const ON_RECEIVE = "when this repository receives a push";
const ON_PERFORCE_SUBMIT = "when `git p4` submits a change";

export const GIT_EVENTS: Readonly<Record<string, string>> = {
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
  "pre-receive": ON_RECEIVE,
  update: ON_RECEIVE,
  "proc-receive": ON_RECEIVE,
  "post-receive": ON_RECEIVE,
  "post-update": ON_RECEIVE,
  "push-to-checkout": ON_RECEIVE,
  "p4-changelist": ON_PERFORCE_SUBMIT,
  "p4-prepare-changelist": ON_PERFORCE_SUBMIT,
  "p4-post-changelist": ON_PERFORCE_SUBMIT,
  "p4-pre-submit": ON_PERFORCE_SUBMIT,
};

/**
 * Returns the event that a hook file is named after, if any. Letter case is ignored except on a Linux disk: a revision
 * may be checked out on a case-insensitive file system.
 */
export function getHookEvent(path: string, { platform, root }: Machine): string | undefined {
  const name = platform === "linux" && root === undefined ? basename(path) : foldCase(basename(path));
  const event = platform === "win32" ? name.replace(/\.exe$/, "") : name;
  return Object.hasOwn(GIT_EVENTS, event) ? event : undefined;
}

export function canExecute(path: string, { platform, files }: Machine): boolean {
  return platform === "win32" || files.isExecutable(path);
}

/** Whether git would run this file: it is named for an event and, except on Windows, is executable. */
export function isActiveHook(path: string, machine: Machine): boolean {
  return getHookEvent(path, machine) !== undefined && canExecute(path, machine);
}

/** Git gives up an action if its hook fails, except for the hooks that run afterwards. */
export function canBlockGit(event: string): boolean {
  return Object.hasOwn(GIT_EVENTS, event) && !event.includes("post-");
}

/** `post-index-change` counts as a startup event, because agents run `git status` when they start. */
export function toHookHeader(event: string, name?: string): FindingHeader {
  return { when: event === "post-index-change" ? "start" : "event", event, name, canBlock: canBlockGit(event) };
}
