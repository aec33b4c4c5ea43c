// Reads one site-packages folder for the code that Python's `site` module runs as the interpreter starts.
import type { Run } from "../../analysis/base/trace.ts";
import { isFailure } from "../../machine/machine.ts";
import { basename, createNameFilter, dirname, extension, join, resolve } from "../../machine/paths.ts";
import { sha256 } from "../../machine/sha256.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import { type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { type Results, requestFiles } from "../api/results.ts";
import type { Format } from "../api/tool.ts";
import { TEXT_FILE } from "../shared/formats/formats.ts";
import { ANY_CODE_FILE, createCodeFinding } from "../shared/hooks/code-files.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";

/** Newer versions of Python also end a line at these characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what `str.splitlines` splits at
const OTHER_LINE_BREAKS = /[\v\f\x1c-\x1e\x85\u2028\u2029]/g;

/** Each way to split the text into lines is an interpretation. */
const LINES_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes)
      .flatMap((raw) => [...new Set([raw, raw.replace(OTHER_LINE_BREAKS, "\n")])])
      .map((text) => ({ text, value: Table.of({ text }), problems: [] })),
};

const CUSTOMIZE_MODULE = /^(?:site|user)customize(?:(?:\.[\w-]+)?\.(?:pyc?|so|pyd))?$/;
/** The file that setuptools writes for an editable install. The groups are the project's name and its version. */
const EDITABLE_FILE = /^__editable__\.([\w.]+)-([\w.+!]+)\.pth$/;
/** Each line is followed with all the folders that its site adds to `sys.path`. This limits lines times folders. */
const MAX_SEARCHES = 10_000;

interface Line {
  file: SettingsFile;
  text: string;
  offset: number;
}

function listLines(file: SettingsFile): Line[] {
  return [...(file.root.string("text") ?? "").matchAll(/[^\r\n]+/g)]
    .map(({ 0: text, index }) => ({ file, text: text.trimEnd(), offset: index }))
    .filter(({ text }) => text !== "" && !text.trimStart().startsWith("#"));
}

function isImport({ text }: Line): boolean {
  return /^import[ \t]/.test(text);
}

/**
 * The modules that the code imports are watched, and not what those import in turn. Otherwise the line that setuptools
 * writes would make every file of that package an entry.
 */
function createPythonRuns(context: ReadContext, args: string[], searchFolders: readonly string[]): Run[] {
  const env = searchFolders.length > 0 ? Table.of({ PYTHONPATH: searchFolders.join(";") }) : undefined;
  return withEnv(createRuns(context, ["python", ...args], "posix"), env).map((run) => ({
    ...run,
    stopsAtInstalled: true,
  }));
}

function createLineFinding({ file, text, offset }: Line, event: string, runs: () => Run[]): Finding<SettingsFile> {
  return {
    kind: "finding",
    file,
    offset,
    when: "start",
    event,
    type: "command",
    fields: Table.of({ command: text }),
    text,
    runs,
  };
}

/**
 * An editable install has its version in the names of its .pth file and its finder module, and once in the finder's
 * code. The two files become one entry without the version, so that reinstalling after a release is no change. Returns
 * undefined for any other line, or if another file could be imported in the finder's place.
 */
function readEditableInstall(line: Line): Results | undefined {
  const { context, path, source } = line.file;
  const [, name, version] = EDITABLE_FILE.exec(basename(path)) ?? [];
  const toModule = (suffix: string): string => `__editable___${`${name}`.replace(/\W/g, "_")}_${suffix}_finder`;
  const toLine = (module: string): string => `import ${module}; ${module}.install()`;
  const module = toModule(`${version}`.replace(/\W/g, "_"));
  if (!version || line.text !== toLine(module)) return undefined;
  const candidates = context.machine.files.list(dirname(path), createNameFilter(`${module}*`));
  if (isFailure(candidates) || candidates?.join() !== `${module}.py`) return undefined;
  const file = { ...line.file, source: `${source.slice(0, -`${version}.pth`.length)}*.pth` };
  const read = (finder: SettingsFile): Results => {
    const code = (finder.root.string("text") ?? "").replace(`'__editable__.${name}-${version}.finder'`, "''");
    const finding = createLineFinding({ ...line, file, text: toLine(toModule("*")) }, "pth", () =>
      createPythonRuns(context, ["-c", code], []),
    );
    return [{ ...finding, fields: finding.fields.set("finder", sha256(code)) }];
  };
  return [requestFiles(context, dirname(path), `${module}.py`, TEXT_FILE, read)];
}

/** Python imports `sitecustomize` and `usercustomize` from any folder on `sys.path`. */
function readCustomizeModules(context: ReadContext, folder: string): Results {
  const names = context.machine.files.list(folder, CUSTOMIZE_MODULE);
  return (names && !isFailure(names) ? names : []).map((name) =>
    requestFiles(context, join(folder, name), name.includes(".") ? "" : "__init__.*", ANY_CODE_FILE, (file) => {
      const event = name.split(".", 1)[0]?.toLowerCase() ?? name;
      const finding = createCodeFinding(withContext(file, { cwds: [folder] }), { when: "start", event }, "python");
      const runs = (): Run[] => (finding.runs?.() ?? []).map((run) => ({ ...run, stopsAtInstalled: true }));
      return [{ ...finding, text: `import ${event}`, runs }];
    }),
  );
}

/** Reads the import lines of .pth files, the entry points of .start files, and the two customising modules. */
export function* readSite(outerContext: ReadContext, site: string): Results {
  const context = { ...outerContext, cwds: [site] };
  const files: SettingsFile[] = [];
  const keep = (file: SettingsFile): Results => {
    files.push(file);
    return [];
  };
  for (const pattern of ["*.pth", "*.start"]) yield requestFiles(context, site, pattern, LINES_FILE, keep);
  const isEntryPoint = ({ file }: Line): boolean => extension(file.path) === "start";
  const lines = files.flatMap(listLines);
  const paths = lines.filter((line) => !isImport(line) && !isEntryPoint(line));
  const folders = [...new Set(paths.map(({ text }) => resolve(context.machine.platform, site, text)))];
  const codeLines = lines.filter((line) => isImport(line) || isEntryPoint(line));
  const isTooLarge = codeLines.length * folders.length > MAX_SEARCHES;
  const notFollowedReason = isTooLarge ? "its site adds too many folders to search them for modules" : undefined;
  for (const line of codeLines) {
    const [event, code] = isEntryPoint(line)
      ? ["entryPoint", `import ${line.text.split(":", 1)[0]}`]
      : ["pth", line.text];
    const runs = (): Run[] => createPythonRuns(context, ["-c", code], isTooLarge ? [] : folders);
    yield* readEditableInstall(line) ?? [{ ...createLineFinding(line, event, runs), notFollowedReason }];
  }
  for (const folder of new Set([site, ...folders])) yield* readCustomizeModules(context, folder);
}
