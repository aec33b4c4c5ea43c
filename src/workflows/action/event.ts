// Reads the event that started the workflow run. The payloads are described at
// https://docs.github.com/en/webhooks/webhook-events-and-payloads

import { UserError } from "../../machine/errors.ts";
import type { LocalMachine } from "../../machine/local-machine.ts";
import { isFailure, MIB } from "../../machine/machine.ts";
import { isJsonObject } from "../../store/json-object.ts";
import { resolveUserPath } from "../user-paths.ts";

export interface PullRequestEvent {
  name: "pull_request";
  /** The commit in which GitHub has merged the pull request into its base, for this run. */
  merge: string;
  /** The pull request's last commit. */
  head: string;
  /** The labels that the pull request has. */
  labels: string[];
  /** Set if adding a label is what started the run. */
  added?: { label: string; user: string };
}

export interface MergeGroupEvent {
  name: "merge_group";
  base: string;
  head: string;
}

export interface PushEvent {
  name: "push";
  /** Absent for a new branch or tag. */
  before?: string;
  after: string;
  /** Returns the full name of the branch or tag, and the default branch's name. Most pushes need neither. */
  getRefs(): { ref: string; defaultBranch: string };
}

export type WorkflowEvent = PullRequestEvent | MergeGroupEvent | PushEvent;

/** Looks up a payload's fields by names such as `pull_request.head.sha`. `text` and `commit` throw if one is bad. */
interface Payload {
  get(field: string): unknown;
  text(field: string): string;
  commit(field: string): string;
}

/** GitHub limits a payload to 25 MB. */
const MAX_PAYLOAD_BYTES = 64 * MIB;
const COMMIT_ID = /^(?:[\da-f]{40}|[\da-f]{64})$/;
/** In a push, this stands for the side on which the branch or tag does not exist. */
const NO_COMMIT = /^0+$/;

function requireVariable(name: string, value: string | undefined): string {
  if (value === undefined) throw new UserError(`${name} is not set; outside GitHub Actions, use gledach-snare diff`);
  return value;
}

function readJsonFile(machine: LocalMachine, path: string): unknown {
  const bytes = machine.files.read(resolveUserPath(machine, path), MAX_PAYLOAD_BYTES);
  if (!bytes || isFailure(bytes))
    throw new UserError(`cannot read the event file ${path}: ${bytes?.cause ?? "no such file"}`);
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw new UserError(`the event file ${path} is not valid JSON`);
  }
}

function openPayload(machine: LocalMachine): Payload {
  const path = requireVariable("GITHUB_EVENT_PATH", machine.env("GITHUB_EVENT_PATH"));
  const root = readJsonFile(machine, path);
  const get = (field: string): unknown =>
    field.split(".").reduce((value, key) => (isJsonObject(value) ? value[key] : undefined), root);
  const getMatching = (field: string, pattern: RegExp): string => {
    const value = get(field);
    if (typeof value === "string" && pattern.test(value)) return value;
    throw new UserError(`the event file ${path} has no valid ${field}`);
  };
  return { get, text: (field) => getMatching(field, /./), commit: (field) => getMatching(field, COMMIT_ID) };
}

/** Returns the commit that the run is for. GitHub always names it, and a run that is started by hand uses HEAD. */
function readRunCommit(machine: LocalMachine): string {
  const id = machine.env("GITHUB_SHA");
  if (id === undefined) return "HEAD";
  if (!COMMIT_ID.test(id)) throw new UserError(`GITHUB_SHA is not a commit id: ${id}`);
  return id;
}

function readPullRequest(machine: LocalMachine, { get, text, commit }: Payload): PullRequestEvent {
  const labels = [get("pull_request.labels")].flat().filter(isJsonObject);
  return {
    name: "pull_request",
    merge: readRunCommit(machine),
    head: commit("pull_request.head.sha"),
    labels: labels.map(({ name }) => String(name)),
    added:
      get("action") === "labeled"
        ? { label: text("label.name"), user: String(get("sender.login") ?? "someone") }
        : undefined,
  };
}

function readMergeGroup({ commit }: Payload): MergeGroupEvent {
  return { name: "merge_group", base: commit("merge_group.base_sha"), head: commit("merge_group.head_sha") };
}

function readPush(machine: LocalMachine, { text, commit }: Payload): PushEvent | undefined {
  if (NO_COMMIT.test(commit("after"))) return undefined;
  const before = commit("before");
  return {
    name: "push",
    before: NO_COMMIT.test(before) ? undefined : before,
    // For an annotated tag, `after` is the id of the tag object, which a checkout may not have fetched.
    after: readRunCommit(machine),
    getRefs: () => ({ ref: text("ref"), defaultBranch: text("repository.default_branch") }),
  };
}

/** Returns undefined for a push that deletes a branch or tag, which leaves nothing to compare. */
export function readEvent(machine: LocalMachine): WorkflowEvent | undefined {
  const name = requireVariable("GITHUB_EVENT_NAME", machine.env("GITHUB_EVENT_NAME"));
  if (name === "pull_request") return readPullRequest(machine, openPayload(machine));
  if (name === "merge_group") return readMergeGroup(openPayload(machine));
  if (name === "push") return readPush(machine, openPayload(machine));
  throw new UserError(
    name === "pull_request_target"
      ? "pull_request_target is refused, because its run is for the base branch and not for the pull request's " +
          "changes; use pull_request, since this action needs no secret and no write permission"
      : `the event ${name} is not supported; use pull_request, merge_group or push`,
  );
}
