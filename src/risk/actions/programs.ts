// Records what one command does. It looks through wrappers such as `sudo`, and reads the code that is given to an
// interpreter. To describe a further program, add a row to a table here, in file-programs.ts or in network-programs.ts.
import {
  INTERPRETERS,
  type Interpreter,
  isEncodedCommandOption,
  normalizeProgramName,
  WRAPPERS,
  type Wrapper,
} from "../../analysis/tables/known-programs.ts";
import { mapByName } from "../../analysis/tables/word-lists.ts";
import type { ProgramCall, ProgramHandler, Syntax } from "./action.ts";
import { FILE_PROGRAMS, filterInput, listOperands } from "./file-programs.ts";
import { download, NETWORK_PROGRAMS } from "./network-programs.ts";
import { findPrintedSecret } from "./secret-commands.ts";
import { isPlaceholder, isUrl, normalizePath } from "./texts.ts";

type Caller = Omit<ProgramCall, "name" | "args">;

const MAX_WRAPPERS = 8;

function printEnvironment({ recorder }: ProgramCall): string {
  return recorder.createUnknown([{ kind: "environment" }]);
}

function decode({ recorder }: Caller, encoded: string): string {
  return recorder.createUnknown([{ kind: "decoded", encoded }, ...recorder.findOrigins([encoded])]);
}

/** Returns the handler of a filter that decodes its input if one of its arguments matches. */
function decodesWith(option: RegExp): ProgramHandler {
  return (call) =>
    call.args.some((arg) => option.test(arg)) ? decode(call, call.input ?? filterInput(call)) : filterInput(call);
}

function print(call: ProgramCall): string {
  const words = call.args.filter((arg, index) => index > 0 || !/^-[neE]+$|^--$|^%[sb](?:\\n)?$/.test(arg));
  const text = words.join(" ");
  return /(?:\\x[\da-f]{2}|\\[0-7]{3}){6}/i.test(text) ? decode(call, text) : text;
}

const OTHER_PROGRAMS = mapByName<ProgramHandler>({
  "echo printf write-output": print,
  "eval iex invoke-expression": (call) =>
    runCode(call, call.args.join(" ") || (call.input ?? ""), call.name === "eval" ? "posix" : "windows"),
  sshpass: (call) => runProgram(call, call.args.slice(/^-[pfd]$/.test(call.args[0] ?? "") ? 2 : 1, 30)),
  trap: (call) => runCode(call, call.args[0] ?? "", "posix"),
  // An alias can replace any command, so its text counts as run.
  alias(call) {
    const values = call.args.flatMap((arg, index) => /^[^=\s]+=(.*)/s.exec(arg)?.[1] ?? (index > 0 ? arg : []));
    for (const value of values) runCode(call, value, "posix");
    return "";
  },
  // With no file, fish's `source` reads its input.
  "source . mshta msiexec invoke-item": (call) => runFile(call, call.args.find(isUrl) ?? call.args[0] ?? "-"),
  // Making a file executable stands for running it, which may happen in another script.
  "chmod gchmod"(call) {
    const [mode = "", ...paths] = listOperands(call.args);
    for (const path of /\+\w*x|^0?[57]\d\d$/.test(mode) ? paths : []) runFile(call, path);
    return "";
  },
  "printenv set export declare": (call) =>
    call.args.every((arg) => /^-[p0x]$/.test(arg)) ? printEnvironment(call) : "",
  "get-childitem gci dir ls": (call) => (/^env:[\\/*]*$/i.test(call.args.at(-1) ?? "") ? printEnvironment(call) : ""),
  "base64 base32 basenc openssl gpg gzip xz zstd bzip2": decodesWith(
    /^-[a-z]?[dD][a-z]?$|^--de(?:code|crypt|compress)$/,
  ),
  xxd: decodesWith(/^-p?r/),
  tr: decodesWith(/^n-za-m/i),
  "rev gunzip zcat uudecode": (call) => decode(call, call.input ?? filterInput(call)),
  "join-path": ({ args }) => listOperands(args).filter(Boolean).join("/"),
  "wc md5 md5sum shasum sha1sum sha256sum cksum": ({ recorder }) => recorder.createUnknown(),
});

/** Records that text is run as code, and reads what is known of it. */
function runCode(call: Caller, code: string, syntax: Syntax): string {
  const { recorder, place, variables } = call;
  // PowerShell would only print an unknown value that stands by itself, so that is caught here.
  if (!isPlaceholder(code.trim()) && (syntax !== "windows" || !code.startsWith("\ue000")))
    return recorder.readCode(code, syntax, place, variables);
  recorder.add({ kind: "run", origins: recorder.findOrigins([code]), place });
  return recorder.createUnknown();
}

/** Records that a file is run. The word may also be a URL, or stand for the code itself, as in `sh <(curl …)`. */
export function runFile(call: Caller, word: string): string {
  const { recorder, place, cwd, input } = call;
  const [, isEncoded, script] = /^data:[^,]{0,60}?(;base64)?,(.*)/s.exec(word) ?? [];
  if (script !== undefined) return runCode(call, isEncoded ? decode(call, script) : script, "javascript");
  const [start = ""] = word.trim().split(/\s/, 1);
  const code = isUrl(word) ? download(call, word) : /^(?:-|\/dev\/stdin)$/.test(word) ? input : undefined;
  const origins = recorder.findOrigins([code ?? (isPlaceholder(start) ? start : "")]);
  recorder.add({ kind: "run", origins: [...origins, { kind: "file", path: normalizePath(word, cwd) }], place });
  return recorder.createUnknown();
}

/** Records that an interpreter runs a file, and reads the file's code if this script has written it. */
function runScript(call: Caller, word: string, syntax: Syntax): string {
  const { recorder, cwd } = call;
  const code = recorder.getWrittenText(normalizePath(word, cwd));
  if (code && recorder.spend(code.length)) runCode(call, code, syntax);
  return runFile(call, word);
}

/** Returns the command that a wrapper runs, or undefined if it runs none. */
function unwrap({ valueOptions, verbs, operandsBeforeCommand }: Wrapper, args: string[]): string[] | undefined {
  let [needsVerb, operandsLeft] = [verbs.size > 0, operandsBeforeCommand];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const isAddressOption = /^--.*(?:index|url|registry|links)$/.test(arg) && isUrl(args[index + 1] ?? "");
    if (valueOptions.has(arg) || isAddressOption || /^-windowstyle$/i.test(arg)) index++;
    else if (arg === "" || /^-|^\w+=|^\/\w$/.test(arg)) continue;
    else if (needsVerb && !verbs.has(arg)) return undefined;
    else if (needsVerb) needsVerb = false;
    else if (operandsLeft-- <= 0) return args.slice(index);
  }
  return undefined;
}

function runInterpreter(call: ProgramCall, interpreter: Interpreter): string {
  const { recorder, place, args, input } = call;
  const { language, codeOptions, preloadOptions, valueOptions, verbs } = interpreter;
  const syntax = language === "other" ? "ruby-like" : language;
  for (let index = 0; index < args.length; index++) {
    const [arg = "", next = ""] = [args[index], args[index + 1]];
    const option =
      language === "windows" ? arg.toLowerCase() : language === "posix" ? arg.replace(/^-[a-z]+c$/, "-c") : arg;
    if (language === "windows" && isEncodedCommandOption(option)) {
      // A script that encodes its own command, to avoid quoting it, hides nothing.
      if (isPlaceholder(next)) return runFile(call, next);
      runFile(call, decode(call, next));
      return runCode(call, Buffer.from(next, "base64").toString("utf16le"), syntax);
    }
    // `Start-Process` passes all the arguments as one text.
    if (language === "windows" && /^-\w+ /.test(arg) && index === args.length - 1)
      return runInterpreter({ ...call, args: arg.split(" ") }, interpreter);
    if (codeOptions.has(option) && next !== "-")
      return runCode(call, language === "windows" ? args.slice(index + 1).join(" ") : next, syntax);
    if (option === "-m" && language === "python") return runProgram(call, args.slice(index + 1));
    if (option === "-" || (option === "-s" && language === "posix")) break;
    if (/^(?:--version|-[vV]|--check)$/.test(option) || (option === "-n" && language === "posix")) return "";
    if (preloadOptions.has(option)) runFile(call, next);
    if (preloadOptions.has(option) || valueOptions.has(option)) index++;
    else if (arg.startsWith("-") || verbs.has(arg)) runFile(call, /^--(?:import|require)=(.*)/s.exec(arg)?.[1] ?? "");
    else if (language === "windows" && /\s/.test(arg) && !/\.ps1$/i.test(arg)) return runCode(call, arg, syntax);
    else return runScript(call, arg, syntax);
  }
  // With no script, the code comes from standard input.
  const origins = recorder.findOrigins([input]);
  const isFromUser = input === undefined || (isPlaceholder(input) && origins.every(({ kind }) => kind !== "download"));
  if (isFromUser && (language === "posix" || language === "windows")) recorder.add({ kind: "open-shell", place });
  if (input === undefined) return recorder.createUnknown([{ kind: "interpreter" }]);
  return runCode(call, input, syntax);
}

/** Records what a program does with its arguments, and returns what it prints. */
export function runProgram(caller: Caller, words: string[], depth = 0): string {
  // A recipe in a Makefile or a batch file may start with `@`.
  const [program = "", ...args] = words.map((word, index) => (index === 0 ? word.replace(/^@/, "") : word));
  const call: ProgramCall = { ...caller, name: program === "." ? "." : normalizeProgramName(program), args };
  const { recorder, place, name } = call;
  const line = [name, ...args].join(" ");
  recorder.add({ kind: "command", line, place });
  // A command whose output is thrown away only tests whether the user is logged in.
  const secret = call.isSilenced ? undefined : findPrintedSecret(line);
  if (secret) {
    recorder.add({ kind: "read-secret", name: secret, place });
    return recorder.createUnknown([{ kind: "secret", name: secret }]);
  }
  if (/[/\\$\ue000]|\.(?:exe|bat|cmd|ps1)$/.test(program)) runFile(call, program);
  if (name === "command" && /^-[vV]$/.test(args[0] ?? "")) return args[1] ?? "";
  const wrapper = WRAPPERS.get(name === "uvx" ? "npx" : name);
  const wrapped = wrapper && depth < MAX_WRAPPERS ? unwrap(wrapper, args) : undefined;
  // `start URL` opens a browser.
  if (name.startsWith("start") && isUrl(wrapped?.[0] ?? "")) return "";
  if (wrapped) {
    // `xargs` turns its input into arguments.
    const rest = name === "xargs" && call.input ? [call.input] : [];
    const command = [...wrapped.map((word) => (word === "{}" ? (rest[0] ?? word) : word)), ...rest];
    return runProgram(
      call,
      command.filter((word) => !/^-(?:argumentlist|filepath)$/i.test(word)),
      depth + 1,
    );
  }
  if (name === "env") return printEnvironment(call);
  const handler = OTHER_PROGRAMS.get(name) ?? FILE_PROGRAMS.get(name) ?? NETWORK_PROGRAMS.get(name);
  const interpreter = INTERPRETERS.get(name);
  if (handler) return handler(call);
  return interpreter ? runInterpreter(call, interpreter) : recorder.deriveUnknown([call.input]);
}
