// Watches the settings that say where a package manager downloads from. Each is an entry like a variable that decides
// what runs. The tokens beside them, and the rest of the file, are not watched.
//
// A setting that names the default registry is not reported.

import { listLeaves } from "../base/sections.ts";
import type { ShellState } from "../context/shell-state.ts";
import { spendSteps } from "../context/trace-context.ts";
import { getLeafNode } from "../files/file-queries.ts";
import { type ProgramFile, readValue } from "../files/program-files.ts";
import { toConfiguredVariable } from "../follow/env-files.ts";

/** A key whose value is an address. */
const ADDRESS_KEY =
  /^(?:(?:@[^:]+:)?registry|npmRegistryServer|(?:https?-?)?proxy|(?:extra-)?index-url|default-index|find-links)$/i;
/** A key whose value is a table with addresses among other values. */
const TABLE_KEY = /^(?:registry|registries|scopes|index|source|repositories)$/;
const DEFAULT_REGISTRY = /^https:\/\/(?:registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)|pypi\.org\/simple)\/?$/;

/** Takes the user and password out of each address, so that a new token is no change. */
function removeLogins(text: string): string {
  return text.replace(/\/\/[^/\\?#\s]*@/g, "//");
}

export function watchRegistries({ context, node }: ShellState, file: ProgramFile): void {
  for (const leaf of listLeaves(readValue(context, file), file.keys)) {
    const lastKey = leaf.keys.at(-1) ?? "";
    const isInTable =
      leaf.keys.some((key) => TABLE_KEY.test(key)) && leaf.text.includes("://") && lastKey !== "publish-url";
    if (!isInTable && !ADDRESS_KEY.test(lastKey)) continue;
    const text = removeLogins(leaf.text);
    if (DEFAULT_REGISTRY.test(text) || !spendSteps(context, 1)) continue;
    const setting = toConfiguredVariable(context, file.path, leaf.keys.join("."), { ...leaf, text });
    node.next.push(getLeafNode(context, context.files.getVariableScript({ ...setting, isAddress: true }), file.path));
  }
}
