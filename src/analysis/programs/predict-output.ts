// What a few programs print, as far as that decides which file runs or whether fetched text does.

import { basename } from "../../machine/paths.ts";
import { madeOf, SOME_TEXT, someOf, TEMPORARY, type Text, UNKNOWN } from "../base/partial-text.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { probedEdit } from "../context/probes.ts";
import type { Call } from "../context/shell-state.ts";
import { realOf } from "../files/file-queries.ts";
import { contentsOf, pathOf } from "../files/resolve-path.ts";
import { SILENT } from "../reading.ts";
import { words } from "../tables/word-lists.ts";

/** What these print holds neither a file's name nor its code. */
const SUMMARIES = new Set(["wc", "date", "stat", "du", "md5sum", "shasum", "sha1sum", "sha256sum", "cksum"]);
/** The first word of these is an expression, and the rest are data. */
const QUERIES = new Set(["jq", "yq"]);

const DECODERS = new Map(
  Object.entries({ base64: ["-d", "-D", "--decode", "-di"], base32: ["-d"], openssl: ["-d"], xxd: ["-r", "-rp"] }),
);

export const DOWNLOADERS = words("curl wget iwr irm invoke-webrequest invoke-restmethod fetch");

export function outputOf(name: string, call: Call): Text[] {
  const args = call.argv.slice(1);
  const operands = args.filter(({ text }) => !text.startsWith("-"));
  const first = operands[0]?.text ?? UNKNOWN;
  const has = (option: string): boolean => args.some(({ text }) => text === option);
  if (SILENT.has(name)) return [];
  if (DOWNLOADERS.has(name)) return [{ text: UNKNOWN, origin: "download" }];
  if (DECODERS.get(name)?.some(has)) return [{ ...someOf([...operands, ...call.input]), origin: "decode" }];
  if (SUMMARIES.has(name) || (name === "grep" && has("-c"))) return [SOME_TEXT];
  if (name === "git" && has("--show-toplevel")) return [{ text: topLevel(call) }];
  switch (name) {
    case "pwd":
      return [{ text: call.cwd }];
    case "mktemp":
      return [{ text: TEMPORARY }];
    case "which":
      return [{ text: first }];
    case "dirname":
    case "split-path": {
      const folder = first.includes("/")
        ? first.slice(0, first.lastIndexOf("/"))
        : first.includes(UNKNOWN)
          ? first
          : ".";
      return [folder.includes("*") ? someOf(operands) : madeOf(folder, operands)];
    }
    case "basename": {
      const own = basename(first);
      if (own.includes("*")) return [someOf(operands.slice(0, 1))];
      const withoutSuffix = (text: string, suffix: string): string =>
        text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
      return [madeOf(probedEdit(call.shell.walk, name, [own, operands[1]?.text ?? ""], withoutSuffix), operands)];
    }
    case "join-path":
      return [{ text: operands.map(({ text }) => text).join("/") }];
    case "realpath":
    case "readlink": {
      const path = pathOf(call, first);
      const real = path && realOf(call.shell.walk, path);
      return [madeOf(real ?? first, operands)];
    }
    case "echo":
    case "printf": {
      const printed = name === "printf" && first.startsWith("%s") ? operands.slice(1) : operands;
      const from = printed[0] ? args.indexOf(printed[0]) : args.length;
      const text = args
        .slice(from)
        .map((arg) => arg.text)
        .join(" ");
      if (name === "echo") return [madeOf(text, printed)];
      const values = operands.slice(1).map((value) => value.text);
      const filled = first.replace(/%[-\d.]*[sbdq]/g, () => values.shift() ?? "").replaceAll("\\n", "\n");
      return [madeOf([filled.trimEnd(), ...values].join("\n"), operands)];
    }
    case "cat":
    case "type":
    case "get-content":
      if (operands.length === 0) return call.input;
      return operands.map((operand) => contentsOf(call, operand));
    default: {
      // A filter passes on where its input came from: `curl … | tr -d '\r' | sh` still runs a download.
      const tests =
        name === "find" ? args.findIndex(({ text }) => /^[-(!]./.test(`${text} `) && !/^-[HLP]$/.test(text)) : -1;
      const named = QUERIES.has(name) ? [] : tests === -1 ? operands : args.slice(0, tests);
      const here = name === "ls" && named.length === 0 ? [{ text: "." }] : named;
      const placed = here.map((word) => ({
        ...word,
        text: /^[^/~\0\s]\S*$/.test(word.text) ? `${call.cwd}/${word.text}` : word.text,
      }));
      const origin = call.input.find((one) => typeof one.origin === "string")?.origin;
      return [{ ...someOf([...placed, ...call.input]), origin }];
    }
  }
}

function topLevel({ shell, cwd }: Call): string {
  const { files, tracer, project, budget } = shell.walk;
  (budget.frame.separateCall ?? budget.frame.visit).usesRoot = true;
  return files.machine.root ?? (isPlaceholder(cwd) ? undefined : tracer.workTreeOf(cwd)?.root) ?? project;
}
