// Finds the hooks folders that a revision's setup files mention, as in `git config core.hooksPath tools/git`.
import { type FilePart, isFailure, MAX_FILE_BYTES, type Machine } from "../../machine/machine.ts";
import { dirname, foldCase, join } from "../../machine/paths.ts";

/** The names of files that may set a project up: manifests, task runner files and scripts. */
export const SETUP_CODE_NAME = new RegExp(
  "^(?:(?:package|composer|deno|\\.?devcontainer)\\.jsonc?|(?:gnu)?makefile|\\.?justfile|rakefile|taskfile\\.ya?ml|\\.envrc|" +
    "(?:pyproject|\\.?mise|makefile)\\.toml|pom\\.xml|build\\.rs|\\.?gitconfig|" +
    ".*\\.(?:sh|bash|ps1|bat|cmd|mk|nix|gradle|kts)|" +
    "[\\w.-]{0,60}(?:set-?up|install|bootstrap|prepare|hooks)[\\w-]{0,60}(?:\\.(?:[cm]?[jt]s|py|rb))?)$",
);
/** The names of documents that may tell people how to install the hooks. */
const SETUP_DOCS_NAME =
  /^(?:readme|contributing|development|agents)(?:\.\w+)?$|(?:set-?up|install|hooks)[\w-]{0,40}\.md$/;
const INSTALLS_HOOKS = /hookspath|\.git[/\\]hooks|git[-_](?:common[-_])?(?:dir|path).{0,20}hooks|\bhusky\b/i;
export const PATH_WORD = /[\w.@+-]+(?:[/\\][\w.@+-]+){0,20}/g;

/**
 * Returns what `extract` finds in a file. Only the extracted text counts as an input of the scan, so revisions that
 * differ elsewhere in the file can share one scan.
 */
export function extractFromFile(
  { files }: Machine,
  path: string,
  extract: (text: string) => string[],
  isOptional = false,
): string[] {
  const part: FilePart = {
    name: "installed hooks",
    extractText: (bytes) => extract(bytes.toString()).join("\0"),
    ignoresLines: true,
    isOptional,
  };
  const bytes = files.read(path, MAX_FILE_BYTES, part);
  return bytes && !isFailure(bytes) ? extract(bytes.toString()) : [];
}

/**
 * Returns the text in which to look for a hooks folder, or "" if the file installs no hooks. A script is searched
 * whole, since it may keep the folder in a variable. In JSON and Markdown only the installing lines count, since the
 * other lines mention unrelated folders.
 */
function getInstallText(path: string, text: string): string {
  if (!INSTALLS_HOOKS.test(text)) return "";
  if (!/\.(?:jsonc?|md)$/i.test(path)) return text;
  return text
    .split("\n")
    .filter((line) => INSTALLS_HOOKS.test(line))
    .join("\n");
}

/** Lists each path in a text and its parent folder, with all suffixes, since leading segments may be variables. */
function listPathCandidates(text: string): Set<string> {
  const paths = new Set<string>();
  for (const word of new Set(text.match(PATH_WORD))) {
    const segments = word.split(/[/\\]/);
    for (const start of segments.keys())
      paths.add(segments.slice(start).join("/")).add(segments.slice(start, -1).join("/"));
  }
  return paths;
}

/**
 * Returns the `folders` that a hook-installing file is in or mentions. A mentioned path may be relative to the root
 * or to that file's folder.
 */
export function findFoldersNamedInSetup(machine: Machine, root: string, folders: readonly string[]): Set<string> {
  const foldersByFoldedPath = new Map(folders.map((folder) => [foldCase(folder), folder]));
  const findNamedFolders = (file: string, text: string): string[] =>
    [...listPathCandidates(getInstallText(file, text))]
      .flatMap((path) => (path ? [join(root, path), join(dirname(file), path)] : [dirname(file)]))
      .flatMap((path) => foldersByFoldedPath.get(foldCase(path)) ?? []);
  const files = (folders.length > 0 ? [SETUP_CODE_NAME, SETUP_DOCS_NAME] : []).flatMap(
    (name) => machine.findByName?.(name) ?? [],
  );
  return new Set(files.flatMap((file) => extractFromFile(machine, file, (text) => findNamedFolders(file, text))));
}
