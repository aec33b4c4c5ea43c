// Which scripts are shown without the values that they assign: a `.env`, and any untracked file that may be sourced.
import { languageByExtension } from "../analysis/languages.ts";
import { unlessUserError } from "../machine/errors.ts";
import { isTracked } from "../machine/git/checkout.ts";
import { dirname, join, nearestReal, relativeIfInside } from "../machine/paths.ts";
import { workTreesOn } from "../machine/work-tree.ts";
import type { Finding } from "../readers/api/finding.ts";
import { isLoader } from "../readers/shared/env/loaders.ts";

export interface PrivateValues {
  isShown(name: string): boolean;
  /** The variables whose values are hidden although they decide what runs. */
  hiddenButRun: string[];
}

const DOTENV = /(?:\.env|(?:^|\/)\.env(?:rc|\.[\w.-]+))$/;

/** A revision has only tracked files, and an installed plugin is a copy of published ones. If git fails, values stay hidden. */
function isPublished({ path, context: { machine, plugin } }: Finding["file"]): boolean {
  if (machine.root !== undefined || (plugin?.label !== undefined && relativeIfInside(plugin.root, path))) return true;
  const real = nearestReal(machine, path);
  const root = workTreesOn(machine)(dirname(real))?.root;
  return root !== undefined && unlessUserError(() => isTracked(root, relativeIfInside(root, real) ?? "")) === true;
}

/** One file of a neighbourhood, as if it were a script by itself. */
export function memberOf(finding: Finding, name: string): Finding {
  const { file, sourcedFiles } = finding;
  return { ...finding, file: { ...file, path: join(file.path, name) }, sourced: sourcedFiles?.get(name) };
}

/** Undefined for a script that is shown with all its values. */
export function privateValuesOf({ file, name, sourced }: Finding): PrivateValues | undefined {
  const language = languageByExtension(file.path);
  if (name || (language !== undefined && language !== "posix")) return undefined;
  const isDotenv = DOTENV.test(file.path) && !language;
  if (!isDotenv && (!sourced || isPublished(file))) return undefined;
  // In a shell, `path` is not `PATH`. Only npm takes its variables in small letters too.
  const loadsCode = (variable: string): boolean =>
    /^(?:[A-Z_\d]+|npm_config_\w+)$/.test(variable) && isLoader(file.context, variable);
  const isShown = (variable: string): boolean =>
    loadsCode(variable) || (!isDotenv && sourced?.runVariables?.has(variable) === true);
  return { isShown, hiddenButRun: [...(sourced?.runVariables ?? [])].filter((variable) => !isShown(variable)).sort() };
}
