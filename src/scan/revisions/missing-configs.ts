// A config can name any file as further settings. If a partial clone lacks an unchanged config, we cannot tell which files
// it names. So each changed file is parsed as if it were that config, to see whether it would matter if it were named.
import { MissingObject } from "../../machine/git/objects.ts";
import type { TreeMachine } from "../../machine/git/tree-machine.ts";
import type { UnchangedFiles } from "../../machine/git/unchanged-files.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { basename, dirname, foldCase } from "../../machine/paths.ts";
import type { Scope } from "../../model/snapshot.ts";
import { loadTools } from "../../readers/tools.ts";
import { reread } from "../reread.ts";

/** Of the default locations only this one names further settings files. It is in a folder directly below its project. */
const CONFIG = /\/\.[^/]+\/config\.toml$/i;
const TOML = /\.toml$/;
/** Other programs' files. One that is missing is taken to be what its name says. */
const MANIFEST = new RegExp(
  "^(?:cargo|pyproject|poetry|uv|pixi|pdm|hatch|tox|ty|\\.?ruff|\\.?rustfmt|\\.?clippy|rust-toolchain|deny|cross|" +
    "\\.?mise|\\.?taplo|[._]?typos|book|cliff|bunfig|netlify|wrangler|fly|hugo|foundry|gleam|project|manifest|.*\\.versions)\\.toml$",
);

/** Throws if one of the configs is needed. Otherwise gives a warning for each. */
export async function checkMissingConfigs(
  unchanged: UnchangedFiles,
  revisions: readonly TreeMachine[],
): Promise<string[]> {
  const configs = [...unchanged.leftOut()].filter(([path]) => CONFIG.test(path));
  const [first] = configs;
  if (!first) return [];
  const [config, missing] = first;
  const toolset = await loadTools(false);
  const scope: Scope = { kind: "folder", id: ".", folders: [dirname(dirname(config))] };

  function whatRuns(machine: Machine, path: string): string {
    const bytes = machine.files.read(path, MAX_FILE_BYTES);
    if (isFailure(bytes)) return `${bytes.cause} ${bytes.fingerprint}`;
    const hashes = reread(machine, toolset, scope, config, bytes).map(({ entry }) => entry.id + entry.hash);
    return hashes.sort().join();
  }

  function mayMatter(path: string): boolean {
    try {
      const [old, now] = unchanged.machines.map((machine) => whatRuns(machine, path));
      return old !== now;
    } catch (error) {
      if (error instanceof MissingObject && MANIFEST.test(foldCase(basename(path)))) return false;
      throw error;
    }
  }

  const files = [...new Set(revisions.flatMap((machine) => machine.findByName(TOML)))];
  const isCompared = (path: string): boolean => CONFIG.test(path) && unchanged.wasRead(path);
  if (files.filter((path) => !isCompared(path) && !unchanged.isUnchanged(path)).some(mayMatter)) throw missing;
  return configs.map(
    ([, { path }]) => `${path} is not in this clone, so a change to a subagent's file that it names may be missed`,
  );
}
