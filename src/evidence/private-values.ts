// Decides which scripts have the values of their variable assignments hidden in patches and search hits. These are
// `.env` files and untracked files that a shell may source, because such files often contain secrets. A data file that
// may hold a secret in any form is hidden whole.
import { ignoreUserError } from "../machine/errors.ts";
import { isTracked } from "../machine/git/checkout.ts";
import { dirname, join, relativeIfInside, resolveExistingPrefix } from "../machine/paths.ts";
import { createWorkTreeFinder } from "../machine/work-tree.ts";
import type { Safe } from "../model/safe.ts";
import type { Finding } from "../readers/api/finding.ts";
import { isLoaderVariable } from "../readers/shared/env/loader-variables.ts";
import { toSafePath } from "../redact/safe.ts";
import { isDotenvFile, mayHoldPrivateValues } from "../scan/entries/value-files.ts";

export interface PrivateValues {
  /** Whether a variable's value is shown anyway, because it decides what runs. */
  isShown(name: string): boolean;
  /** No part of the text is shown. The entry has a note that says so. */
  hidesText?: boolean;
  /** The variables whose values are hidden although they decide what runs. */
  hiddenRunVariables: string[];
}

/**
 * Whether others can already read the file: it is tracked by git, is in a git revision, or is part of an installed
 * plugin. If git fails, the result is false, so the values stay hidden.
 */
function isPublished({ path, context: { machine, plugin } }: Finding["file"]): boolean {
  if (machine.root !== undefined || (plugin?.label !== undefined && relativeIfInside(plugin.root, path))) return true;
  const realPath = resolveExistingPrefix(machine, path);
  const root = createWorkTreeFinder(machine)(dirname(realPath))?.root;
  return root !== undefined && ignoreUserError(() => isTracked(root, relativeIfInside(root, realPath) ?? "")) === true;
}

/** Returns a function that makes a finding for one file of a watched folder, as if it were a script by itself. */
export function createFileFindingMaker(finding: Finding): (name: Safe) => Finding {
  const rawNames = new Map([...(finding.fileDigests?.keys() ?? [])].map((name) => [toSafePath(name), name]));
  return (name) => toFileFinding(finding, rawNames.get(name) ?? "");
}

/** Returns a finding for one file in a watched folder, as if that file were a script by itself. */
export function toFileFinding(finding: Finding, name: string): Finding {
  const { file, sourcedFiles } = finding;
  return { ...finding, file: { ...file, path: join(file.path, name) }, sourced: sourcedFiles?.get(name) };
}

/** Returns which of a script's values to hide, or undefined if all of them may be shown. `isCommitted` saves asking git. */
export function findPrivateValues(finding: Finding, isCommitted = false): PrivateValues | undefined {
  const { file, name, sourced, mayBeSecret } = finding;
  if (mayBeSecret) return { hidesText: true, isShown: () => false, hiddenRunVariables: [] };
  if (name || !mayHoldPrivateValues(file.path, sourced !== undefined)) return undefined;
  const isDotenv = isDotenvFile(file.path);
  if (!isDotenv && (isCommitted || isPublished(file))) return undefined;
  // Names are case-sensitive in a shell, so `path` is not `PATH`. Only npm also reads lower-case variables.
  const loadsCode = (variable: string): boolean =>
    /^(?:[A-Z_\d]+|npm_config_\w+)$/.test(variable) && isLoaderVariable(file.context, variable);
  const isShown = (variable: string): boolean =>
    loadsCode(variable) || (!isDotenv && sourced?.runVariables?.has(variable) === true);
  return {
    isShown,
    hiddenRunVariables: [...(sourced?.runVariables ?? [])].filter((variable) => !isShown(variable)).sort(),
  };
}
