// The environment that git is given. Its answers must not depend on the shell or the git hook that we were started from.
import { randomUUID } from "node:crypto";
import { delimiter, resolve } from "node:path";
import { disk } from "../disk.ts";

/**
 * Every other `GIT_*` variable is dropped. These locate the user's configuration, let git find a repository, make it show
 * the commits that a push sends, or log.
 */
export const GIT_KEPT = [
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_NOSYSTEM",
  "GIT_ATTR_NOSYSTEM",
  "GIT_DISCOVERY_ACROSS_FILESYSTEM",
  "GIT_NO_REPLACE_OBJECTS",
  "GIT_TRACE",
];

/**
 * A partial clone fetches missing objects through whatever program its configuration names. Older versions of git ignore
 * GIT_NO_LAZY_FETCH, and GIT_ALLOW_PROTOCOL has no value that allows nothing: a repository can define a protocol with any
 * name, even an empty one. So the one protocol allowed gets a new random name each time git starts.
 */
export const GIT_SETTINGS = {
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "<random>",
  GIT_TERMINAL_PROMPT: "0",
  LC_ALL: "C",
};

type Variables = NodeJS.ProcessEnv;

export function gitEnvironment(folder: string, inherited: Variables): Variables {
  // Windows ignores the case of a variable's name.
  const kept = Object.entries(inherited).filter(([name]) => !/^GIT_/i.test(name) || GIT_KEPT.includes(name));
  return {
    ...Object.fromEntries(kept),
    ...GIT_SETTINGS,
    GIT_ALLOW_PROTOCOL: randomUUID(),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objectFolders(inherited),
    GIT_CONFIG_PARAMETERS: safetySettings(folder, inherited),
  };
}

/**
 * In `pre-receive`, the pushed objects are in a temporary folder. As an alternate it only adds objects, so it does no
 * harm when another repository is read.
 */
function objectFolders({ GIT_OBJECT_DIRECTORY: own, GIT_ALTERNATE_OBJECT_DIRECTORIES: others }: Variables): string {
  return [own && `"${resolve(own).replace(/["\\]/g, "\\$&")}"`, others].filter(Boolean).join(delimiter);
}

/** Of the settings given by variables, only `safe.*`: those decide whether git answers, but not what it answers. */
function safetySettings(folder: string, inherited: Variables): string {
  const { GIT_CONFIG_COUNT: count, GIT_CONFIG_PARAMETERS: parameters = "", GIT_DIR: gitFolder } = inherited;
  const quoted = (setting: string): string => `'${setting.replaceAll("'", "'\\''")}'`;
  const numbered = Array.from({ length: Math.min(Number(count), Object.keys(inherited).length) }, (_, index) =>
    quoted(`${inherited[`GIT_CONFIG_KEY_${index}`]}=${inherited[`GIT_CONFIG_VALUE_${index}`] ?? ""}`),
  );
  const given = [...numbered, ...(parameters.match(/(?:'[^']*'|\\.|=)+/gs) ?? [])];
  // `safe.bareRepository=explicit` allows a bare repository that GIT_DIR names, as it does in a server's hooks.
  const isNamed = gitFolder && realPath(gitFolder) === realPath(folder);
  return [
    ...given.filter((setting) => /^'safe\./i.test(setting)),
    ...(isNamed ? [quoted("safe.bareRepository=all")] : []),
  ].join(" ");
}

function realPath(path: string): string {
  return disk.real(resolve(path)) ?? path;
}
