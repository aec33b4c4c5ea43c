// Builds git's environment, so that its output does not depend on the shell or git hook that started this program.
import { randomUUID } from "node:crypto";
import { delimiter, resolve } from "node:path";
import { disk } from "../../disk.ts";

/**
 * The `GIT_*` variables that are passed on; all others are dropped. These locate the user's configuration, help git to
 * find a repository, turn off replacement refs (so that git shows the commits that a push sends), or turn on logging.
 */
export const INHERITED_GIT_VARIABLES = [
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
  "GIT_ATTR_NOSYSTEM",
  "GIT_DISCOVERY_ACROSS_FILESYSTEM",
  "GIT_NO_REPLACE_OBJECTS",
  "GIT_TRACE",
];

/**
 * The variables that are always set. A partial clone fetches missing objects with whatever program its configuration
 * names, which must not happen. Older versions of git ignore GIT_NO_LAZY_FETCH, and no value of GIT_ALLOW_PROTOCOL
 * allows nothing, because a repository can define a protocol with any name, even an empty one. So the only allowed
 * protocol is a new random name each time git starts.
 */
export const FORCED_GIT_VARIABLES = {
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "<random>",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

type Variables = NodeJS.ProcessEnv;

export function buildGitEnvironment(folder: string, inherited: Variables): Variables {
  // Windows ignores the case of a variable's name.
  const kept = Object.entries(inherited).filter(
    ([name]) => !/^GIT_/i.test(name) || INHERITED_GIT_VARIABLES.includes(name),
  );
  return {
    ...Object.fromEntries(kept),
    ...FORCED_GIT_VARIABLES,
    GIT_ALLOW_PROTOCOL: randomUUID(),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: joinObjectFolders(inherited),
    GIT_CONFIG_PARAMETERS: selectSafeSettings(folder, inherited),
  };
}

/**
 * In a `pre-receive` hook, the pushed objects are in a temporary folder that GIT_OBJECT_DIRECTORY names. It is passed
 * on as an alternate, which only adds objects and so does no harm when another repository is read.
 */
function joinObjectFolders({
  GIT_OBJECT_DIRECTORY: primary,
  GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates,
}: Variables): string {
  return [primary && `"${resolve(primary).replace(/["\\]/g, "\\$&")}"`, alternates].filter(Boolean).join(delimiter);
}

/** Keeps only the `safe.*` settings from the environment. They decide only whether git opens a repository. */
function selectSafeSettings(folder: string, inherited: Variables): string {
  const { GIT_CONFIG_COUNT: count, GIT_CONFIG_PARAMETERS: parameters = "", GIT_DIR: gitFolder } = inherited;
  const quote = (setting: string): string => `'${setting.replaceAll("'", "'\\''")}'`;
  const numbered = Array.from({ length: Math.min(Number(count), Object.keys(inherited).length) }, (_, index) =>
    quote(`${inherited[`GIT_CONFIG_KEY_${index}`]}=${inherited[`GIT_CONFIG_VALUE_${index}`] ?? ""}`),
  );
  const settings = [...numbered, ...(parameters.match(/(?:'[^']*'|\\.|=)+/gs) ?? [])];
  // `safe.bareRepository=explicit` allows a bare repository that GIT_DIR names, as in a server's hooks. GIT_DIR is
  // dropped, so that repository has to be allowed by a setting instead.
  const isNamedByGitDir = gitFolder && realPath(gitFolder) === realPath(folder);
  return [
    ...settings.filter((setting) => /^'safe\./i.test(setting)),
    ...(isNamedByGitDir ? [quote("safe.bareRepository=all")] : []),
  ].join(" ");
}

function realPath(path: string): string {
  return disk.real(resolve(path)) ?? path;
}
