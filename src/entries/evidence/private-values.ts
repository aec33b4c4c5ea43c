// Which scripts are shown without the values that they assign: a `.env`, and any untracked file that is sourced.
import { languageByExtension } from "../../analysis/languages.ts";
import { Stop } from "../../machine/errors.ts";
import { isTracked } from "../../machine/git/checkout.ts";
import { basename, dirname, join, nearestReal, within } from "../../machine/paths.ts";
import { workTreesOn } from "../../machine/work-tree.ts";
import { memo } from "../../memo.ts";
import type { Entry } from "../../model/entry.ts";
import type { Finding } from "../../readers/kit/finding.ts";
import { pathOfSource } from "../../readers/kit/site.ts";
import { type ShellUsage, shellUsageOf, type VariableUsage } from "../redaction/shell-usage.ts";
import type { Scan } from "../scan.ts";
import { npmScriptIn } from "../script-digests.ts";
import { bytesAt } from "./past.ts";
import { holdsOf, textOf } from "./texts.ts";

/** For a file whose values are hidden, gives how the code that runs with it uses variables. */
export type PrivateValues = (entry: Entry, file: Finding["file"]) => VariableUsage[] | undefined;

const DOTENV = /(?:\.env|(?:^|\/)\.env(?:rc|\.[\w.-]+))$/;

export function privateValuesIn({ scopes, raw: { machine } }: Scan): PrivateValues {
  const workTreeOf = workTreesOn(machine);
  const usages = new Map<Entry, ShellUsage>();
  const hooks = new Map<string, Entry>();
  // Scripts that the same hooks reach share one list of them.
  const scripts = new Map<NonNullable<Entry["reachedBy"]>, Entry[]>();
  for (const entry of scopes.flatMap(({ entries }) => entries)) {
    if (!entry.reachedBy) hooks.set(entry.id, entry);
    else if (entry.type === "script" && !entry.files) memo(scripts, entry.reachedBy, () => []).push(entry);
  }

  /** A scan keeps the raw text only of what changed, so a hook's command comes from its entry and a script is read again. */
  function shellTextOf(entry: Entry, { plugin }: Finding["file"]["site"]): string | undefined {
    if (!entry.reachedBy) return (entry.whole ?? entry.line).replaceAll("\\n", "\n");
    const inPlugin = plugin?.label === undefined ? undefined : within(plugin.label, entry.source);
    const path = plugin && inPlugin ? join(plugin.root, inPlugin) : pathOfSource(machine, entry.source);
    const bytes = path === undefined ? undefined : bytesAt(machine, path);
    if (path === undefined || !bytes) return undefined;
    if (entry.name !== null) return npmScriptIn(bytes, entry.name)?.toString();
    const { text } = textOf(path, bytes);
    return holdsOf(path, text) === "shell" ? text : "";
  }

  function usageOf(entry: Entry, { site }: Finding["file"]): ShellUsage {
    return memo(usages, entry, () => {
      const text = shellTextOf(entry, site);
      return text === undefined ? { ...shellUsageOf(""), sourcesUnknown: true } : shellUsageOf(text);
    });
  }

  /** The hooks that reach a script, and all the scripts that they reach. */
  function runningWith({ reachedBy = [] }: Entry): Entry[] {
    const ids = new Set(reachedBy.map(({ id }) => id));
    const reached = [...scripts].flatMap(([list, entries]) => (list.some(({ id }) => ids.has(id)) ? entries : []));
    return [...[...ids].flatMap((id) => hooks.get(id) ?? []), ...reached];
  }

  /** A revision has only tracked files, and an installed plugin is a copy of published ones. If git fails, values stay hidden. */
  function isPublished({ path, site: { plugin } }: Finding["file"]): boolean {
    const real = nearestReal(machine, path);
    if (machine.root !== undefined || (plugin?.label !== undefined && within(plugin.root, path))) return true;
    const root = workTreeOf(dirname(real))?.root;
    try {
      return root !== undefined && isTracked(root, within(root, real) ?? "");
    } catch (error) {
      if (error instanceof Stop) return false;
      throw error;
    }
  }

  return (entry, file) => {
    const language = languageByExtension(file.path);
    if (entry.name !== null || (language !== undefined && language !== "posix")) return undefined;
    const related = runningWith(entry);
    const callers = related.filter(({ reachedBy, source }) => !reachedBy || entry.via.includes(source));
    const name = basename(file.path).toLowerCase();
    const calls = callers.map((caller) => usageOf(caller, file));
    const isSourced =
      calls.some(({ sourcedFiles }) => sourcedFiles.has(name)) ||
      (calls.some(({ sourcesUnknown }) => sourcesUnknown) && !calls.some(({ runFiles }) => runFiles.has(name)));
    const isPrivate = (DOTENV.test(file.path) && !language) || (isSourced && !isPublished(file));
    return isPrivate ? related.map((other) => usageOf(other, file)) : undefined;
  };
}
