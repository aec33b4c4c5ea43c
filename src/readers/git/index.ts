// Git, which agents and editors run without asking. This reader finds the programs that git's config names, the active
// hooks, and the commands in the settings of hook managers (husky, lefthook, pre-commit, prek and lint-staged).
//
// On disk, start at repositories.ts, which leads to config.ts and hooks.ts. For a git revision, start at
// tracked-hooks.ts and clone-settings.ts. managers/ has a module for each hook manager. common/ has the events and the
// path helpers that both this folder and managers/ use.
import { dirname } from "../../machine/paths.ts";
import { anyPathLocations, fileLocations, folderLocations, markUnconfirmed, xdgConfigRoot } from "../api/locations.ts";
import type { ReadContext } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import type { Tool } from "../api/tool.ts";
import { ANY_CODE_FILE } from "../shared/hooks/code-files.ts";
import { readRevision } from "./clone-settings.ts";
import { GIT_EVENTS } from "./common/events.ts";
import { readGitConfig, readGitTemplate } from "./config.ts";
import { GIT_CONFIG_FILE } from "./config-file.ts";
import { readManagersAsInstalled } from "./hooks.ts";
import { CONFIG_PATHS, PREFIXED_CONFIG_PATHS, PREFIXED_TEMPLATE_PATHS, TEMPLATE_PATHS } from "./locations.ts";
import { readHuskyStartup } from "./managers/husky.ts";
import { readBareRepository, readWorkTree } from "./repositories.ts";
import { readForAnyCheckout } from "./tracked-hooks.ts";

const CONFIG_DESCRIPTION =
  "the keys that name a program (such as `core.fsmonitor`, filters, drivers, credential helpers and aliases that run a " +
  "program) and the keys that decide which programs run, also in included files; the hooks in `core.hooksPath`; and the " +
  "config and hooks of `init.templateDir`";

const REPOSITORY_DESCRIPTION =
  "the program keys in the config of the repository, its worktree and its submodules; their active hooks; the settings of " +
  "husky, lefthook, pre-commit and prek if that manager is installed, with what lefthook has fetched from its `remotes`, and of " +
  "lint-staged if a hook runs it. `diff` reads " +
  "those of these files that are tracked (installed or not), tracked hooks folders, and the tracked scripts that untracked hooks and config run";

const TEMPLATE_DESCRIPTION = "the template's config and hooks";

const ON_STATUS = "when git checks the work tree for changes, which agents and editors trigger at startup";

function* readDotGit(context: ReadContext, path: string): Results {
  const { root, clone, presumesInstalled } = context.machine;
  const folder = dirname(path);
  if (root === undefined) {
    yield* readWorkTree(context, folder);
    if (presumesInstalled) yield* readManagersAsInstalled({ ...context, cwds: [folder] }, folder);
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
    "that are not executable; which files a hook manager passes to a command, and the code that pre-commit and prek download.",
  locations: [
    ...fileLocations(CONFIG_PATHS, GIT_CONFIG_FILE, CONFIG_DESCRIPTION, readGitConfig),
    ...markUnconfirmed(fileLocations(PREFIXED_CONFIG_PATHS, GIT_CONFIG_FILE, CONFIG_DESCRIPTION, readGitConfig)),
    ...anyPathLocations(
      (["project", "parents"] as const).map((root) => [root, ".git"]),
      REPOSITORY_DESCRIPTION,
      readDotGit,
    ),
    ...anyPathLocations(
      (["project", "parents", "subfolders"] as const).map((root) => [root, "HEAD"]),
      "the config and hooks of a bare repository, if the folder is one",
      readBareRepository,
    ),
    ...folderLocations(TEMPLATE_PATHS, TEMPLATE_DESCRIPTION, readGitTemplate),
    ...markUnconfirmed(folderLocations(PREFIXED_TEMPLATE_PATHS, TEMPLATE_DESCRIPTION, readGitTemplate)),
    ...fileLocations(
      [[xdgConfigRoot("husky"), "init.sh"]],
      ANY_CODE_FILE,
      "the script that husky runs before each hook",
      readHuskyStartup,
    ),
  ],
  eventDescriptions: {
    ...GIT_EVENTS,
    "core.fsmonitor": ON_STATUS,
    "filter.clean": ON_STATUS,
    "filter.process": ON_STATUS,
    "filter.smudge": "when git checks a file out",
    "credential.helper": "when a fetch or a push needs a password",
    "core.sshCommand": "on each fetch and push over SSH",
    "hook.command": "on the events that `hook.event` lists for this hook, in any config file",
    alias: "when git is called with the alias's name",
    husky: "before each of husky's hooks",
    lefthook: "with each of lefthook's hooks",
    "pre-commit.repo": "when a hook from this repository runs",
    "lint-staged": "when a hook runs lint-staged, and a staged file matches",
  },
};
