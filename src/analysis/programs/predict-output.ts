// Predicts what common programs print, where that decides which file runs (`sh "$(dirname "$0")/a.sh"`) or whether
// downloaded text is run (`curl ... | sh`).

import { basename } from "../../machine/paths.ts";
import {
  deriveText,
  deriveUnknownText,
  type PartialText,
  TEMPORARY_PATH,
  UNKNOWN_PART,
  UNKNOWN_TEXT,
} from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { editAndRecordLookup } from "../context/project-lookups.ts";
import type { CommandCall } from "../context/shell-state.ts";
import { getRealPath } from "../files/file-queries.ts";
import { resolvePath, toFileContentsValue } from "../files/resolve-path.ts";
import { QUERY_PROGRAMS, SILENT_PROGRAMS } from "../tables/read-only-programs.ts";
import { wordSet } from "../tables/word-lists.ts";

/** These programs print counts, dates or checksums, so their output is not treated as a file's name or its code. */
const SUMMARY_PROGRAMS = new Set(["wc", "date", "stat", "du", "md5sum", "shasum", "sha1sum", "sha256sum", "cksum"]);

/** The options that make each of these programs decode its input. */
const DECODE_OPTIONS = new Map(
  Object.entries({ base64: ["-d", "-D", "--decode", "-di"], base32: ["-d"], openssl: ["-d"], xxd: ["-r", "-rp"] }),
);

const DOWNLOADERS = wordSet("curl wget iwr irm invoke-webrequest invoke-restmethod fetch");

/** Returns the possible output of a command. A part that cannot be predicted is UNKNOWN_PART. */
export function predictOutput(name: string, call: CommandCall): PartialText[] {
  const args = call.argv.slice(1);
  const operands = args.filter(({ text }) => !text.startsWith("-"));
  const first = operands[0]?.text ?? UNKNOWN_PART;
  const hasOption = (option: string): boolean => args.some(({ text }) => text === option);
  if (SILENT_PROGRAMS.has(name)) return [];
  if (DOWNLOADERS.has(name)) return [{ text: UNKNOWN_PART, origin: "download" }];
  if (DECODE_OPTIONS.get(name)?.some(hasOption))
    return [{ ...deriveUnknownText([...operands, ...call.input]), origin: "decode" }];
  if (SUMMARY_PROGRAMS.has(name) || (name === "grep" && hasOption("-c"))) return [UNKNOWN_TEXT];
  if (name === "git" && hasOption("--show-toplevel")) return [{ text: predictWorkTreeRoot(call) }];
  switch (name) {
    case "pwd":
      return [{ text: call.cwd }];
    case "mktemp":
      return [{ text: TEMPORARY_PATH }];
    case "which":
      return [{ text: first }];
    case "dirname":
    case "split-path": {
      const folder = first.includes("/")
        ? first.slice(0, first.lastIndexOf("/"))
        : first.includes(UNKNOWN_PART)
          ? first
          : ".";
      return [folder.includes("*") ? deriveUnknownText(operands) : deriveText(folder, operands)];
    }
    case "basename": {
      const fileName = basename(first);
      if (fileName.includes("*")) return [deriveUnknownText(operands.slice(0, 1))];
      const withoutSuffix = (text: string, suffix: string): string =>
        text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
      return [
        deriveText(
          editAndRecordLookup(call.shell.context, name, [fileName, operands[1]?.text ?? ""], withoutSuffix),
          operands,
        ),
      ];
    }
    case "join-path":
      return [{ text: operands.map(({ text }) => text).join("/") }];
    case "realpath":
    case "readlink": {
      const path = resolvePath(call, first);
      const real = path && getRealPath(call.shell.context, path);
      return [deriveText(real ?? first, operands)];
    }
    case "echo":
    case "printf": {
      const printed = name === "printf" && first.startsWith("%s") ? operands.slice(1) : operands;
      const firstPrinted = printed[0] ? args.indexOf(printed[0]) : args.length;
      const text = args
        .slice(firstPrinted)
        .map((arg) => arg.text)
        .join(" ");
      if (name === "echo") return [deriveText(text, printed)];
      const values = operands.slice(1).map((value) => value.text);
      // Replace each conversion, such as `%s` or `%-10d`, with the next argument.
      const filled = first.replace(/%[-\d.]*[sbdq]/g, () => values.shift() ?? "").replaceAll("\\n", "\n");
      return [deriveText([filled.trimEnd(), ...values].join("\n"), operands)];
    }
    case "cat":
    case "type":
    case "get-content":
      if (operands.length === 0) return call.input;
      return operands.map((operand) => toFileContentsValue(call, operand));
    default: {
      // The output is unknown, but may derive from the operands and the input. It keeps the input's origin, so that
      // `curl ... | tr -d '\r' | sh` still runs a download. The paths of `find` end at its first test, such as `-name`.
      const firstTest =
        name === "find" ? args.findIndex(({ text }) => /^[-(!]./.test(`${text} `) && !/^-[HLP]$/.test(text)) : -1;
      const pathOperands = QUERY_PROGRAMS.has(name) ? [] : firstTest === -1 ? operands : args.slice(0, firstTest);
      const sources = name === "ls" && pathOperands.length === 0 ? [{ text: "." }] : pathOperands;
      const absoluteSources = sources.map((word) => ({
        ...word,
        // A single word that does not start with `/`, `~` or an unknown part may be a relative path.
        text: /^[^/~\0\s]\S*$/.test(word.text) ? `${call.cwd}/${word.text}` : word.text,
      }));
      const origin = call.input.find((input) => typeof input.origin === "string")?.origin;
      return [{ ...deriveUnknownText([...absoluteSources, ...call.input]), origin }];
    }
  }
}

/** Predicts the output of `git rev-parse --show-toplevel`, and records that the result depends on it. */
function predictWorkTreeRoot({ shell, cwd }: CommandCall): string {
  const { files, scan, project, budget } = shell.context;
  (budget.frame.replayableCall ?? budget.frame.node).usesRoot = true;
  return files.machine.root ?? (isPlaceholder(cwd) ? undefined : scan.findWorkTree(cwd)?.root) ?? project;
}
