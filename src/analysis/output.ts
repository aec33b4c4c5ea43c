// What a few programs print, as far as that decides which file runs or whether fetched text does.
import { basename } from "../machine/paths.ts";
import { contentsOf, isConcrete, pathOf } from "./paths.ts";
import { DOWNLOADERS } from "./programs.ts";
import { type Call, SOME_TEXT, type Text, UNKNOWN } from "./state.ts";

const SILENT = new Set(["test", "[", "[[", ":", "true", "false", "exit", "return", "fi", "done", "esac", "}"]);
const DECODERS = new Map(
  Object.entries({ base64: ["-d", "-D", "--decode", "-di"], base32: ["-d"], openssl: ["-d"], xxd: ["-r", "-rp"] }),
);

export function outputOf(name: string, call: Call): Text[] {
  const args = call.argv.slice(1);
  const operands = args.filter(({ text }) => !text.startsWith("-"));
  const first = operands[0]?.text ?? UNKNOWN;
  const has = (option: string): boolean => args.some(({ text }) => text === option);
  if (SILENT.has(name)) return [];
  if (DOWNLOADERS.has(name)) return [{ text: UNKNOWN, origin: "download" }];
  if (DECODERS.get(name)?.some(has)) return [{ text: UNKNOWN, origin: "decode" }];
  if (name === "git" && has("--show-toplevel")) return [{ text: topLevel(call) }];
  switch (name) {
    case "pwd":
      return [{ text: call.cwd }];
    case "which":
      return [{ text: first }];
    case "dirname":
    case "split-path":
      return [
        { text: first.includes("/") ? first.slice(0, first.lastIndexOf("/")) : first.includes(UNKNOWN) ? first : "." },
      ];
    case "basename":
      return [{ text: basename(first) }];
    case "join-path":
      return [{ text: operands.map(({ text }) => text).join("/") }];
    case "realpath":
    case "readlink": {
      const path = pathOf(call, first);
      const real = isConcrete(path) ? call.shell.walk.files.machine.files.real(path) : undefined;
      return [{ text: real ?? path ?? UNKNOWN }];
    }
    case "echo":
    case "printf": {
      const printed = name === "printf" && first.startsWith("%s") ? operands.slice(1) : operands;
      const from = printed[0] ? args.indexOf(printed[0]) : args.length;
      const text = args
        .slice(from)
        .map((arg) => arg.text)
        .join(" ");
      return [{ text, origin: printed.find(({ origin }) => origin)?.origin }];
    }
    case "cat":
    case "type":
    case "get-content":
      if (operands.length === 0) return call.input;
      return operands.map((operand) => contentsOf(call, operand));
    default:
      // A filter passes on where its input came from: `curl … | tr -d '\r' | sh` still runs a download.
      return [{ ...SOME_TEXT, origin: call.input.find(({ origin }) => typeof origin === "string")?.origin }];
  }
}

function topLevel({ shell, cwd }: Call): string {
  const { files, tracer, project } = shell.walk;
  return files.machine.root ?? (isConcrete(cwd) ? tracer.workTreeOf(cwd)?.root : undefined) ?? project;
}
