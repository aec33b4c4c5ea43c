// git, which agents and editors run unasked: the programs that its config names, its hooks, and their managers.
import { dirname } from "../../machine/paths.ts";
import { at, foldersAt, inConfig, pathsAt, unconfirmed } from "../api/locations.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { ANY_CODE } from "../shared/hooks/code.ts";
import { readForAnyCheckout } from "./any-checkout.ts";
import { readConfig, readTemplate } from "./config.ts";
import { CONFIG_FILE } from "./config-file.ts";
import { EVENTS } from "./events.ts";
import { readAsInstalled } from "./hooks.ts";
import { readHuskyStartup } from "./managers/husky.ts";
import { CONFIGS, OTHER_PREFIXES, TEMPLATES } from "./places.ts";
import { readBare, readWorkTree } from "./repositories.ts";
import { readRevision } from "./revision.ts";

const FROM_CONFIG =
  "the keys that name a program (such as `core.fsmonitor`, filters, drivers, credential helpers and aliases that start one) " +
  "and those that decide which run; the same from every file that it includes; the hooks in `core.hooksPath`; and the " +
  "config and hooks of `init.templateDir`";

const FROM_REPOSITORY =
  "the same from the config of the repository, its worktree and its submodules; their active hooks; the settings of " +
  "husky, lefthook, pre-commit and prek where that manager is installed, and of lint-staged where a hook runs it. In " +
  "`diff`, those of these files that are tracked, installed or not, tracked folders of hooks, and the tracked scripts that the others run";

const WITH_STATUS = "when git looks at the work tree, as agents and editors have it do when they start";

function* readDotGit(context: ReadContext, path: string): Results {
  const { root, clone, presumesInstalled } = context.machine;
  const folder = dirname(path);
  if (root === undefined) {
    yield* readWorkTree(context, folder);
    if (presumesInstalled) yield* readAsInstalled({ ...context, cwds: [folder] }, folder);
  } else if (folder === root) {
    yield* readForAnyCheckout(context, root);
    if (clone) yield* readRevision(context, root, clone);
  }
}

export const tool: Tool = {
  name: "git",
  title: "Git",
  docs: "https://git-scm.com/docs/git-config",
  ignores:
    "Branches, remotes, identities and every other key; aliases that only shorten a git command; `.gitattributes`; hooks " +
    "that are not executable; which files a manager gives to a command, and the code that it fetches.",
  locations: [
    ...at(CONFIGS, CONFIG_FILE, FROM_CONFIG, readConfig),
    ...unconfirmed(at(OTHER_PREFIXES, CONFIG_FILE, FROM_CONFIG, readConfig)),
    ...pathsAt(
      (["project", "parents"] as const).map((root) => [root, ".git"]),
      FROM_REPOSITORY,
      readDotGit,
    ),
    ...pathsAt(
      (["project", "parents", "subfolders"] as const).map((root) => [root, "HEAD"]),
      "where it marks a bare repository, the same from that",
      readBare,
    ),
    ...foldersAt(TEMPLATES, "the template's config and hooks", readTemplate),
    ...at([[inConfig("husky"), "init.sh"]], ANY_CODE, "the script that husky runs before each hook", readHuskyStartup),
  ],
  eventDescriptions: {
    ...EVENTS,
    "core.fsmonitor": WITH_STATUS,
    "filter.clean": WITH_STATUS,
    "filter.process": WITH_STATUS,
    "filter.smudge": "when git checks a file out",
    "credential.helper": "when a fetch or a push needs a password",
    "core.sshCommand": "on each fetch and push over SSH",
    "hook.command": "on the events that `hook.event` gives for its name",
    alias: "when git is called with the alias's name",
    husky: "before each of husky's hooks",
    lefthook: "with each of lefthook's hooks",
    "pre-commit.repo": "when one of the hooks that are taken from it runs",
    "lint-staged": "when a hook runs lint-staged, and a staged file matches",
  },
};
