// Handles a `.codex/config.toml` that is the same in two revisions but is missing from a partial clone.
//
// Such a config can name any file as a subagent's settings, and without it we cannot tell which. So each changed TOML
// file is parsed as if it were the config, to see whether the change would matter if the config did name it.
import { MissingObject } from "../../machine/git/objects/object-store.ts";
import type { UnchangedFiles } from "../../machine/git/partial-clone/unchanged-files.ts";
import type { TreeMachine } from "../../machine/git/tree/tree-machine.ts";
import { isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { basename, dirname, foldCase } from "../../machine/paths.ts";
import type { Scope } from "../../model/snapshot.ts";
import { loadTools } from "../../readers/tools.ts";
import { rereadWithBytes } from "../file-versions.ts";

/** Matches `<project>/.<tool>/config.toml`, the only default location that can name further settings files. */
const PROJECT_CONFIG = /\/\.[^/]+\/config\.toml$/i;
const TOML_FILE = /\.toml$/;
/** Well-known TOML files of other programs. If the clone lacks one, it is assumed to be what its name says. */
const KNOWN_MANIFEST = new RegExp(
  "^(?:cargo|pyproject|poetry|uv|pixi|pdm|hatch|tox|ty|\\.?ruff|\\.?rustfmt|\\.?clippy|rust-toolchain|deny|cross|" +
    "\\.?mise|\\.?taplo|[._]?typos|book|cliff|bunfig|netlify|wrangler|fly|hugo|foundry|gleam|project|manifest|.*\\.versions)\\.toml$",
);

/** Throws if a config that the partial clone lacks could hide a change. Otherwise returns a warning for each. */
export async function checkMissingConfigs(
  unchanged: UnchangedFiles,
  revisions: readonly TreeMachine[],
): Promise<string[]> {
  const configs = [...unchanged.leftOut()].filter(([path]) => PROJECT_CONFIG.test(path));
  const [first] = configs;
  if (!first) return [];
  const [config, missingError] = first;
  const toolset = await loadTools(false);
  const scope: Scope = { kind: "folder", id: ".", folders: [dirname(dirname(config))] };

  /** Returns a fingerprint of the entries that the file would have if it were the config. */
  function fingerprintAsConfig(machine: Machine, path: string): string {
    const bytes = machine.files.read(path, MAX_FILE_BYTES);
    if (isFailure(bytes)) return `${bytes.cause} ${bytes.fingerprint}`;
    const hashes = rereadWithBytes(machine, toolset, scope, config, bytes).map(({ entry }) => entry.id + entry.hash);
    return hashes.sort().join();
  }

  function mayMatter(path: string): boolean {
    try {
      const [old, now] = unchanged.machines.map((machine) => fingerprintAsConfig(machine, path));
      return old !== now;
    } catch (error) {
      if (error instanceof MissingObject && KNOWN_MANIFEST.test(foldCase(basename(path)))) return false;
      throw error;
    }
  }

  const files = [...new Set(revisions.flatMap((machine) => machine.findByName(TOML_FILE)))];
  const isCompared = (path: string): boolean => PROJECT_CONFIG.test(path) && unchanged.wasRead(path);
  if (files.filter((path) => !isCompared(path) && !unchanged.isUnchanged(path)).some(mayMatter)) throw missingError;
  return configs.map(
    ([, { path }]) => `${path} is not in this clone, so a change to a subagent's file that it names may be missed`,
  );
}
