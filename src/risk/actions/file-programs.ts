// Describes the programs that read, copy and write files. A program that is not listed is taken to do none of that, so
// a path in a message, a test or a pattern is no action.
import { mapByName } from "../../analysis/tables/word-lists.ts";
import { basename } from "../../machine/paths.ts";
import type { ProgramCall, ProgramHandler } from "./action.ts";
import { runProgram } from "./programs.ts";
import { normalizePath } from "./texts.ts";

const ONE_VARIABLE = /^\^?(?:export )?(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+=?|\w+=)$/;

type FileUser = Pick<ProgramCall, "recorder" | "place" | "cwd">;

/** Records that a file is read, and returns a placeholder for its contents. */
export function readFile({ recorder, place, cwd }: FileUser, word: string): string {
  const path = normalizePath(word, cwd);
  if (/^\/proc\/[^/]+\/environ$/.test(path)) return recorder.createUnknown([{ kind: "environment" }]);
  recorder.add({ kind: "read", path, place });
  return recorder.createUnknown([{ kind: "file", path }]);
}

export function writeToFile({ recorder, place, cwd }: FileUser, word: string, contents: (string | undefined)[]): void {
  if (word === "" || word.startsWith("/dev/")) return;
  recorder.add({
    kind: "write",
    path: normalizePath(word, cwd),
    text: contents[0] ?? "",
    origins: recorder.findOrigins(contents),
    place,
  });
}

/** Records a copy. The destination may be a folder, so the file of the same name in it counts as written too. */
export function copyToFile(user: FileUser, source: string, destination: string): void {
  const contents = [readFile(user, source)];
  const isFolder = /(?:^|\/)(?:[~.]|[^/.]*|\.[a-z]+\/)$/.test(destination);
  if (!/^(?:~|\.|\/tmp)$|\/$/.test(destination)) writeToFile(user, destination, contents);
  if (isFolder) writeToFile(user, `${destination}/${basename(source)}`, contents);
}

export function listOperands(args: readonly string[]): string[] {
  return args.filter((arg) => !arg.startsWith("-"));
}

/** Returns the values of the options whose names match, as in `-o file` and `--output=file`. */
export function findOptionValues(args: readonly string[], option: RegExp): string[] {
  return args.flatMap((arg, index) => {
    const [name = "", ...value] = arg.startsWith("--") ? arg.split("=") : [arg];
    return option.test(name) ? (value.length > 0 ? value.join("=") : (args[index + 1] ?? [])) : [];
  });
}

/** Describes a program that reads its input and the named files, and prints something that is derived from them. */
export function filterInput(call: ProgramCall, paths = listOperands(call.args)): string {
  const { recorder, input } = call;
  return recorder.deriveUnknown([input, ...paths, ...paths.map((path) => readFile(call, path))]);
}

function copy(call: ProgramCall): string {
  const sources = listOperands(call.args).filter((arg) => !/^[0-7]{3,4}$/.test(arg));
  const destination = sources.pop() ?? "";
  for (const source of sources) copyToFile(call, source, destination);
  return "";
}

function writeInput(call: ProgramCall): string {
  const [path = "", ...rest] = [
    ...findOptionValues(call.args, /^-(?:literal|file)?path$/i),
    ...listOperands(call.args),
  ];
  writeToFile(call, path, [call.input, ...rest]);
  return "";
}

function unpack(call: ProgramCall, folderOption: RegExp): string {
  const [folder = "."] = findOptionValues(call.args, folderOption);
  const archives = listOperands(call.args).filter((arg) => arg !== folder && !/^[a-z]{1,5}$/.test(arg));
  writeToFile(call, folder, [filterInput(call, archives)]);
  return "";
}

/** The first operand is the archive. It is `-`, or missing, if the archive is printed. */
function pack(call: ProgramCall, operands: string[]): string {
  const [folder] = findOptionValues(call.args, /^(?:-C|--directory)$/);
  const isPrinted =
    call.args.includes("-") || (call.name === "tar" && !call.args.some((arg) => /^-?[a-zA-Z]*f$/.test(arg)));
  const files = operands.slice(isPrinted ? 0 : 1).filter((arg) => arg !== folder);
  const contents = filterInput({ ...call, cwd: folder === undefined ? call.cwd : normalizePath(folder) }, files);
  if (!isPrinted) writeToFile(call, operands[0] ?? "", [contents]);
  return contents;
}

export const FILE_PROGRAMS = mapByName<ProgramHandler>({
  cat: (call) => (listOperands(call.args).length === 0 && call.input ? call.input : filterInput(call)),
  "head tail tac less more strings od hexdump cut sort uniq sqlite3 get-content gc": filterInput,
  // The first operand of these is a pattern or a program.
  "grep egrep fgrep rg sed gsed awk gawk jq yq"(call) {
    const patterns = findOptionValues(call.args, /^(?:-[a-zA-Z]*e|--regexp|--exclude.*|--glob|--arg)$/);
    const operands = listOperands(call.args).filter((arg) => !patterns.includes(arg));
    const hasPattern = call.args.some((arg) => /^-[a-zA-Z]*e$/.test(arg));
    // In `jq --arg name value`, the value is no file either.
    const paths = operands.slice(hasPattern ? 0 : 1).slice(call.args.includes("--arg") ? -1 : 0);
    const output = filterInput(call, paths);
    // One named key of a `.env` or of the environment is not the whole of it.
    if (call.name.endsWith("grep") && !call.args.includes("-v") && ONE_VARIABLE.test(operands[0] ?? ""))
      return call.recorder.createUnknown();
    if (call.name.endsWith("sed") && call.args.some((arg) => /^-i|^--in-place/.test(arg)))
      writeToFile(call, paths.at(-1) ?? "", []);
    if (call.name === "jq" && /^(?:env|\$ENV)$|: ?(?:env|\$ENV) ?[,}]/.test(operands[0] ?? ""))
      return call.recorder.createUnknown([{ kind: "environment" }]);
    return call.recorder.deriveUnknown([output, ...operands]);
  },
  "cp mv install ln ditto copy move xcopy copy-item move-item": copy,
  tee(call) {
    for (const path of listOperands(call.args)) writeToFile(call, path, [call.input]);
    return call.input ?? "";
  },
  "set-content add-content out-file": writeInput,
  dd(call) {
    const [source, destination] = ["if=", "of="].map((key) => call.args.find((arg) => arg.startsWith(key))?.slice(3));
    const contents = filterInput(call, source ? [source] : []);
    writeToFile(call, destination ?? "", [contents]);
    return contents;
  },
  tar(call) {
    const [mode = ""] = call.args;
    if (/^-?[a-zA-Z]*x|^--extract$/.test(mode)) return unpack(call, /^(?:-C|--directory)$/);
    return /^-?[a-zA-Z]*c|^--create$/.test(mode) ? pack(call, listOperands(call.args.slice(1))) : "";
  },
  "unzip expand-archive": (call) => unpack(call, /^-d$|^-destinationpath$/i),
  zip: (call) => pack(call, listOperands(call.args)),
  find(call) {
    const [folder = "."] = call.args;
    const names = findOptionValues(call.args, /^-i?name$/);
    const paths = names.length > 0 ? names.map((name) => `${folder}/${name}`) : [`${folder}/*`];
    const start = call.args.indexOf("-exec") + 1;
    const command = start > 0 ? call.args.slice(start, start + 30).filter((arg) => arg !== ";" && arg !== "+") : [];
    const run = (path: string): string =>
      runProgram(
        call,
        command.map((word) => word.replaceAll("{}", () => path)),
      );
    if (command.length > 0 && !command.includes("-exec")) return paths.slice(0, 10).map(run).join("\n");
    return paths[0] ?? "";
  },
});
