// Describes the library functions that run code, start processes, use files and use the network, in all languages.
//
// A key is a global function (`eval`), a function of a module (`os.system`), or a name that means the same whatever it
// is called on (`*.execSync`). Any other call returns an unknown value that is made from its receiver and arguments.
import { mapByName, wordSet } from "../../analysis/tables/word-lists.ts";
import { CONVERSIONS } from "./conversions.ts";
import { copyToFile, readFile, writeToFile } from "./file-programs.ts";
import {
  type CallHandler,
  type FunctionCall,
  findCallOrigins,
  getArgument,
  getOption,
  getReceiver,
  listArgumentTexts,
  lookUpVariable,
} from "./function-call.ts";
import { download, openSocket } from "./network-programs.ts";
import { runFile, runProgram } from "./programs.ts";
import { type Alternatives, findHost, hasPlaceholder, isUrl, listVariants, unite } from "./texts.ts";
import { createNamedValue, type Value } from "./values.ts";

function evaluateCode(call: FunctionCall, position = 0): Alternatives {
  const { recorder, syntax, place } = call;
  return getArgument(call, position).map((text) => recorder.readCode(text, syntax, place));
}

function startProcess(call: FunctionCall): Alternatives {
  const { recorder, place, items } = call;
  recorder.add({ kind: "start-process", place });
  const listed = [getOption(call, "args", "cmd") ?? [], items]
    .flat()
    .filter((item) => !item.definition && !item.fields);
  const words = listed.flatMap((item) => item.items ?? item).map(({ texts }) => texts);
  const [input] = getOption(call, "input")?.texts ?? [];
  const isShellLine = words.length === 1 || /^true$/i.test(getOption(call, "shell")?.reference ?? "");
  const outputs = listVariants(words).map((variant) => {
    if (!isShellLine || (input !== undefined && !/[|;&]/.test(variant.join(""))))
      return runProgram({ recorder, place, input }, isShellLine ? variant.join(" ").split(" ") : variant);
    const line = variant.join(" ");
    return recorder.readCode(line, /^(?:powershell|pwsh|cmd)\b/i.test(line) ? "windows" : "posix", place);
  });
  return [recorder.deriveUnknown(outputs)];
}

function request(call: FunctionCall): Alternatives {
  const { recorder } = call;
  const candidates = [
    getOption(call, "url", "hostname", "host")?.texts ?? [],
    ...call.items.slice(0, 3).map(({ texts }) => texts),
  ];
  // A request may have been prepared earlier, as in `urlopen(Request(url))` and `HTTPSConnection(host).request(…)`.
  const prepared = recorder
    .findOrigins([...getArgument(call, 0), ...getReceiver(call)])
    .flatMap((origin) => (origin.kind === "download" ? origin.address : []));
  const known = candidates.flat().filter((text) => isUrl(text) || (/^[\w.-]+(?::\d+)?$/.test(text) && findHost(text)));
  const addresses = known.length > 0 ? known : [prepared[0] ?? ""];
  const sent = listArgumentTexts(call);
  return [recorder.deriveUnknown(addresses.map((address) => download(call, address, sent)))];
}

/** A method such as `get` is a request only on an HTTP client, or with a URL. */
function requestWithMethod(call: FunctionCall): Alternatives | undefined {
  const isClient =
    /(?:^|\.)(?:https?2?|https?x|HTTP|axios|got|ky|requests|urllib3|aiohttp|superagent|undici|needle|reqwest|ureq|Faraday|HTTParty)\b/;
  return isClient.test(call.callee.reference ?? "") ||
    ([...getArgument(call, 0), ...getArgument(call, 1)].some(isUrl) &&
      getArgument(call, 0).some((text) => isUrl(text) || /^[A-Z]+$/.test(text)))
    ? request(call)
    : undefined;
}

function connect(call: FunctionCall): Alternatives {
  const candidates = [
    ...(getOption(call, "host", "PeerAddr")?.texts ?? []),
    ...call.items.flatMap(({ texts }) => texts),
  ];
  const address = candidates.find((text) => findHost(text) && !text.includes("/"));
  return [openSocket(call, address ?? "")];
}

function read(call: FunctionCall, paths = getArgument(call, 0)): Alternatives {
  return paths.map((path) => (isUrl(path) ? download(call, path) : readFile(call, path)));
}

function write(call: FunctionCall, paths = getArgument(call, 0), contents = getArgument(call, 1)): Alternatives {
  for (const path of paths) writeToFile(call, path, contents);
  // The result is a handle, through which more can be written.
  return paths.map((path) => call.recorder.createUnknown([{ kind: "file", path }]));
}

/** `modes` holds a mode such as `"w"` or `O_WRONLY`. Perl puts the mode first, or at the start of the path. */
function open(call: FunctionCall, paths: Alternatives, modes: (Value | undefined)[]): Alternatives {
  const isWritten = modes.some(
    (mode) =>
      mode?.texts.some((text) => /^(?:[wax][bt+x]*|r[bt]?\+b?|>>?)$/.test(text)) ||
      /O_(?:WRONLY|RDWR|APPEND|CREAT)/.test(mode?.reference ?? ""),
  );
  const files = paths.map((path) => path.replace(/^[<>]+\s*/, ""));
  return isWritten || paths.some((path) => path.startsWith(">")) ? write(call, files, []) : read(call, files);
}

function openFile(call: FunctionCall): Alternatives {
  const { items, syntax } = call;
  const isPerl = syntax === "ruby-like" && (items.length > 2 || /^[<>]/.test(getArgument(call, 1)[0] ?? ""));
  return open(call, getArgument(call, isPerl ? -1 : 0), [items[1], getOption(call, "mode")]);
}

/** Records that `contents` go into a file, a request, a socket or an interpreter, whichever `target` is. */
function transfer(call: FunctionCall, target: Alternatives, contents: Alternatives): Alternatives {
  const { recorder, place } = call;
  const origins = recorder.findOrigins(contents);
  for (const origin of origins.length > 0 ? recorder.findOrigins(target) : []) {
    if (origin.kind === "file") writeToFile(call, origin.path, contents);
    else if (origin.kind === "interpreter") recorder.add({ kind: "run", origins, place });
    else if (origin.kind === "download" || origin.kind === "socket")
      recorder.add({ kind: "request", address: origin.kind === "download" ? origin.address : "", origins, place });
  }
  return [recorder.createUnknown(origins)];
}

function copy(call: FunctionCall, from = 0, to = 1): Alternatives {
  for (const [source = "", destination = ""] of listVariants([getArgument(call, from), getArgument(call, to)]))
    copyToFile(call, source, destination);
  return getArgument(call, to);
}

function load(call: FunctionCall): Value {
  const [name = ""] = getArgument(call, 0);
  for (const text of getArgument(call, 0))
    if (isUrl(text) || /[\ue000$]|^(?:[/~]|data:)/.test(text)) runFile(call, text);
  return createNamedValue(call.recorder, name);
}

const ACTIONS = mapByName<CallHandler>({
  "eval *.runInThisContext *.runInNewContext *.runInContext *.compileFunction vm.Script *._compile *.instance_eval":
    evaluateCode,
  "Function AsyncFunction Function.constructor constructor.constructor": (call) => evaluateCode(call, -1),
  exec: (call) => (call.syntax === "python" ? evaluateCode(call) : startProcess(call)),
  "require import __require __import__ *.import_module *.getBuiltinModule *.run_path": load,
  ["child_process.exec child_process.spawn *.execSync *.execFile *.execFileSync *.spawnSync *.execa *.execaSync " +
    "*.execaCommand *.execaCommandSync Bun.spawn Deno.Command shelljs.exec spawn subprocess.run subprocess.call " +
    "*.check_call *.check_output *.Popen *.getoutput *.getstatusoutput os.system *.popen pty.spawn os.execv os.execvp " +
    "os.execl os.execlp os.startfile *.create_subprocess_shell *.create_subprocess_exec system shell_exec passthru " +
    "Process.spawn Open3.capture2 Open3.capture3 Open3.popen3 exec.Command ProcessBuilder getRuntime.exec Command.new os.execute"]:
    startProcess,
  "$ zx.$ bun.$ Bun.$ execa.$": (call) =>
    call.place.text[call.place.offset + 1] === "`" ? startProcess(call) : undefined,
  // Rust adds each argument with a call. One with a space in it is usually a line for a shell.
  "*.arg *.args": (call) =>
    call.syntax === "c-like"
      ? getArgument(call, 0).map((text) => (/\s/.test(text) ? call.recorder.readCode(text, "posix", call.place) : ""))
      : undefined,
  // Rake has `sh`, and AppleScript has `do shell script`. `Run` and `Exec` are VBScript's.
  "sh script *.Run *.Exec": (call) => (call.syntax === "ruby-like" ? startProcess(call) : undefined),
  // These are Gradle's and Groovy's.
  commandLine: (call) => (call.syntax === "c-like" ? startProcess(call) : undefined),
  "*.execute": (call) =>
    call.syntax === "c-like" && call.items.length === 0 && call.callee.receiver
      ? startProcess({ ...call, items: [call.callee.receiver] })
      : undefined,
  "exec.CommandContext": (call) => startProcess({ ...call, items: call.items.slice(1) }),
  "child_process.fork": (call) => startProcess({ ...call, items: [{ texts: ["node"] }, ...call.items] }),
  "*.chmod *.chmodSync *.Chmod"(call) {
    const paths = call.items.length > 1 ? getArgument(call, 0) : getReceiver(call);
    const isExecutable = getArgument(call, -1).some(
      (mode) => /^(?:0o?)?[57]\d\d$|^493$/.test(mode) || hasPlaceholder(mode),
    );
    return isExecutable ? paths.map((path) => runFile(call, path)) : undefined;
  },

  ["fetch node-fetch undici.fetch axios got ky *.urlopen request.Request Request *.HTTPSConnection *.HTTPConnection " +
    "*.NewRequest *.NewRequestWithContext *.sendBeacon WebSocket ws ws.WebSocket *.get_response *.post_form"]: request,
  "*.get *.post *.put *.patch *.request *.stream *.Get *.Post *.PostForm": requestWithMethod,
  "*.urlretrieve *.getstore": (call) =>
    write(call, getArgument(call, 1), request({ ...call, items: call.items.slice(0, 1) })),
  ["net.connect tls.connect *.createConnection net.Socket net.createServer socket.socket *.create_connection " +
    "Socket.connect socket.connect net.Dial tls.Dial TCPSocket.new TCPSocket.open INET.new fsockopen inet_aton TcpStream.connect"]:
    connect,

  ["*.readFile *.readFileSync *.createReadStream *.readTextFile Bun.file *.ReadFile os.Open File.read " +
    "File.readlines IO.read URI.open *.file_get_contents *.read_to_string sqlite3.connect"]: read,
  "*.read_text *.read_bytes": (call) => read(call, getReceiver(call)),
  ["*.writeFile *.writeFileSync *.appendFile *.appendFileSync *.createWriteStream *.outputFile *.outputFileSync " +
    "*.writeTextFile *.writeJson *.writeJsonSync Bun.write *.WriteFile os.Create File.write IO.write fs.write " +
    "*.file_put_contents"]: write,
  "*.write_text *.write_bytes": (call) => write(call, getReceiver(call), getArgument(call, 0)),
  "open io.open codecs.open os.open fs.open *.openSync *.OpenFile File.open File.new fopen": openFile,
  "*.open": (call) =>
    call.syntax === "python" ? open(call, getReceiver(call), [call.items[0], getOption(call, "mode")]) : undefined,
  ["*.copyFile *.copyFileSync *.cpSync fs.cp *.renameSync fs.rename *.symlinkSync shutil.copy shutil.copy2 shutil.copyfile " +
    "shutil.copytree shutil.move os.rename os.replace os.Rename FileUtils.cp FileUtils.cp_r"]: copy,
  "shutil.make_archive": (call) => copy(call, -1, 0),
  "*.write *.end *.send *.sendall *.communicate *.Write *.WriteString *.puts": (call) =>
    transfer(call, getReceiver(call), listArgumentTexts(call)),
  "*.pipe": (call) => transfer(call, getArgument(call, 0), getReceiver(call)),
  "*.extractall": (call) => write(call, getArgument(call, 0), getReceiver(call)),
  "*.pipeline *.copyfileobj": (call) =>
    transfer(call, unite(call.items.slice(1).map(({ texts }) => texts)), getArgument(call, 0)),
  "io.Copy": (call) => transfer(call, getArgument(call, 0), getArgument(call, 1)),
});

const ACTION_NAMES = wordSet([...ACTIONS.keys()].map((key) => key.replace(/.*\./, "")).join(" "));

/** Whether a call to a function of this name may be an action. */
export function isActionName(name: string): boolean {
  return ACTION_NAMES.has(name);
}

export function callKnownFunction(call: FunctionCall): Value {
  const { callee, recorder } = call;
  const { reference = "?" } = callee;
  const isLookup = /\.(?:get|fetch|pop)$/.test(reference);
  if (isLookup && recorder.findOrigins(getReceiver(call)).some(({ kind }) => kind === "environment"))
    return { texts: lookUpVariable(call) };
  const names = reference.split(".");
  for (const key of [names.slice(-2).join("."), `*.${names.at(-1)}`]) {
    const result = (ACTIONS.get(key) ?? CONVERSIONS.get(key))?.(call);
    if (result)
      return Array.isArray(result)
        ? { texts: result.length > 0 ? result : [recorder.createUnknown()], reference }
        : result;
  }
  if (callee.texts[0] === "~") return callee;
  // A function from one of the project's own modules takes what it needs from the environment, and returns only that.
  const origins = findCallOrigins(call).filter(({ kind }) => kind !== "environment" || !reference.startsWith("."));
  return { texts: [recorder.createUnknown(origins)], reference };
}
