// Finds lefthook's settings files: the project's own, those that they extend, and those that it has fetched.
import { splitGlobPrefix } from "../../../../machine/globs.ts";
import { dirname, extension, join, resolve } from "../../../../machine/paths.ts";
import { type Table, toStringList } from "../../../../parsers/common/value.ts";
import { type ReadContext, type SettingsFile, withContext } from "../../../api/read-context.ts";
import { type Result, requestFiles, requestFolders, requestReferencedFiles } from "../../../api/results.ts";
import { chooseFormatByExtension } from "../../../shared/formats/yaml.ts";
import { codeFileFormat } from "../../../shared/hooks/code-files.ts";
import { findWorkTreeRepository } from "../../common/work-trees.ts";
import { listStrings, listTables } from "./keys.ts";

/** The folder, within the git folder, into which lefthook clones each of its `remotes`. */
export const REMOTES_FOLDER = "info/lefthook-remotes";
export const REMOTE_KEYS = ["remotes", "remote"];

const EXTENSIONS = ["yml", "yaml", "json", "jsonc", "toml"];
/** Local files override the others. Of each kind lefthook takes only the first that exists, so that one comes last. */
const SETTINGS_FILES = ["", "-local"].flatMap((kind) =>
  EXTENSIONS.flatMap((type) =>
    ["lefthook", ".lefthook", ".config/lefthook"].map((stem) => `${stem}${kind}.${type}`),
  ).reverse(),
);
/** Matches the files that lefthook can parse, without parsing them, since each extension has its own parser. */
const ANY_SETTINGS_FILE = codeFileFormat((path) => EXTENSIONS.includes(extension(path)));

/** A settings file, or a glob of them, that is still to be opened. */
interface Reference {
  path: string;
  pattern?: string;
  /** The folder that the file's `extends` are relative to. By default it is the file's own. */
  base?: string;
  namedIn?: SettingsFile;
}

function findRemotesFolder({ machine }: ReadContext, root: string): string {
  return join(findWorkTreeRepository(machine, root)?.commonFolder ?? join(root, ".git"), REMOTES_FOLDER);
}

function listRemotes({ root }: SettingsFile): Table[] {
  return REMOTE_KEYS.flatMap((key) => listTables(root, key));
}

/**
 * Returns the name of a remote's clone, and a pattern for the clones of all its refs: lefthook falls back on another
 * when a fetch fails. The pattern also covers the versions that replace the slashes in a ref.
 */
function nameClones(remote: Table): { name: string; pattern: string } {
  const [address = ""] = listStrings(remote, "git_url");
  const [ref] = listStrings(remote, "ref");
  const segments = address.split(/[/\\]/);
  segments.push(segments.pop()?.replace(/\.[^.]*$/, "") ?? "");
  const repository = segments.findLast(Boolean) ?? "";
  return { name: ref ? `${repository}-${ref}` : repository, pattern: `${repository}*` };
}

function listReferences(file: SettingsFile, root: string, base: string): Reference[] {
  const { platform } = file.context.machine;
  const extended = toStringList(file.root.get("extends")).map((glob): Reference => {
    const [fixedPart, pattern] = splitGlobPrefix(glob);
    return { path: resolve(platform, base, fixedPart), pattern, base };
  });
  const fetched = listRemotes(file).flatMap((remote) => {
    const [folder, { name, pattern }] = [findRemotesFolder(file.context, root), nameClones(remote)];
    const configs = ["configs", "config"].flatMap((key) => listStrings(remote, key));
    return (configs.length > 0 ? configs : ["lefthook.yml"]).flatMap((config): Reference[] => [
      { path: folder, pattern: `${pattern}/${config}` },
      { path: resolve(platform, folder, `./${name}/${config}`) },
    ]);
  });
  return [...extended, ...fetched].map((reference) => ({ ...reference, namedIn: file }));
}

/** Opens all the settings files, and returns them in the order in which they override each other. */
export function* openSettingsFiles(context: ReadContext, root: string): Generator<Result, SettingsFile[]> {
  const files: SettingsFile[] = [];
  const seen = new Set<string>();
  const stack = SETTINGS_FILES.map((name): Reference => ({ path: join(root, name), base: root })).reverse();
  for (let reference = stack.pop(); reference; reference = stack.pop()) {
    const { path, pattern = "", base, namedIn } = reference;
    const extendsBase = base ?? dirname(path);
    if (seen.size === seen.add(JSON.stringify([path, pattern, extendsBase])).size) continue;
    const next: Reference[][] = [];
    const collect = (file: SettingsFile): Result[] => {
      if (!pattern) files.push(file);
      next.push(
        pattern
          ? [{ path: resolve(context.machine.platform, root, file.path), base, namedIn }]
          : listReferences(file, root, extendsBase),
      );
      return [];
    };
    const format = pattern ? ANY_SETTINGS_FILE : chooseFormatByExtension(path);
    yield namedIn
      ? requestReferencedFiles(withContext(namedIn, { via: context.via }), path, pattern, format, collect)
      : requestFiles(context, path, "", format, collect);
    for (const further of next.flat().reverse()) stack.push(further);
  }
  return files;
}

/** Returns the folders into which the remotes of these files have been cloned. */
export function* findClones(context: ReadContext, root: string, files: SettingsFile[]): Generator<Result, string[]> {
  const clones = files.flatMap(listRemotes).map(nameClones);
  if (clones.length === 0) return [];
  const folder = findRemotesFolder(context, root);
  const paths = new Set(clones.map(({ name }) => join(folder, name)));
  for (const pattern of new Set(clones.map(({ pattern }) => pattern)))
    yield requestFolders(context, folder, pattern, (path) => {
      paths.add(path);
      return [];
    });
  return [...paths];
}
