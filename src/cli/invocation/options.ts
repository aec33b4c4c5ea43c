// Converts the flags that several commands share into options for the workflows.

import type { EvidenceOptions } from "../../evidence/evidence.ts";
import type { RevisionOptions } from "../../workflows/revisions/options.ts";
import type { ScopeOptions } from "../../workflows/scopes/options.ts";
import type { Arguments } from "./arguments.ts";

export function getFormat({ flags }: Arguments): string {
  return flags.has("--json") ? "json" : (flags.get("--format") ?? "text");
}

/** Reads a pair such as `--deep` and `--no-deep`. The result is undefined if neither was given. */
export function getToggle({ flags }: Arguments, name: "deep" | "repo"): boolean | undefined {
  return flags.has(`--${name}`) ? true : flags.has(`--no-${name}`) ? false : undefined;
}

export function toScopeOptions(args: Arguments): ScopeOptions {
  const { flags } = args;
  return {
    folders: args.operands,
    recursive: flags.has("--recursive"),
    all: flags.has("--all"),
    deep: getToggle(args, "deep"),
    under: flags.get("--under"),
    skip: args.skipPatterns,
    clearsStoredSkips: flags.has("--no-skip"),
  };
}

export function toRevisionOptions(args: Arguments): RevisionOptions {
  return {
    folder: args.flags.get("-C") ?? ".",
    revisions: args.operands,
    deep: getToggle(args, "deep"),
    skip: args.skipPatterns,
  };
}

export function toEvidenceOptions(args: Arguments): EvidenceOptions {
  const format = getFormat(args);
  return {
    patch: args.flags.has("--patch"),
    extent: format === "markdown" ? "brief" : args.flags.has("--verbose") ? "whole" : "long",
    firstLine: format === "sarif",
  };
}
