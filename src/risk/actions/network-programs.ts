// Describes the programs that download, upload and open connections.
import { mapByName } from "../../analysis/tables/word-lists.ts";
import { basename } from "../../machine/paths.ts";
import type { ProgramCall, ProgramHandler } from "./action.ts";
import { copyToFile, filterInput, findOptionValues, listOperands, readFile, writeToFile } from "./file-programs.ts";
import { runFile, runProgram } from "./programs.ts";
import { findHost, isUrl } from "./texts.ts";

type Client = Pick<ProgramCall, "recorder" | "place">;

/** Records a request that sends `sent`, and returns a placeholder for the response. */
export function download({ recorder, place }: Client, address: string, sent: (string | undefined)[] = []): string {
  recorder.add({ kind: "request", address, origins: recorder.findOrigins([address, ...sent]), place });
  return recorder.createUnknown([{ kind: "download", address, place }]);
}

/** Records a raw connection, and returns a placeholder for it. */
export function openSocket({ recorder, place }: Client, address: string): string {
  recorder.add({ kind: "connect", address, place });
  return recorder.createUnknown([{ kind: "socket" }]);
}

/** The options of HTTP clients whose value could be mistaken for the address. */
const VALUE_OPTION =
  /^-[a-zA-Z]*[odFTHAeuxXwO]$|^--(?:output.*|data.*|form|json|upload-file|header|referer|proxy|user.*|post-.*|cacert)$|^-(?:[Oo]ut[Ff]ile|[Bb]ody|[Hh]eaders)$/;

function findAddress({ name, args }: ProgramCall): string {
  const isValue = (index: number): boolean =>
    VALUE_OPTION.test(args[index - 1] ?? "") && !(name === "curl" && args[index - 1]?.endsWith("O"));
  const operands = args.filter((arg, index) => !arg.startsWith("-") && !isValue(index));
  return operands.find(isUrl) ?? operands.find(findHost) ?? operands.find((arg) => /[$\ue000]/.test(arg)) ?? "";
}

/** Returns the files that a client saves the response to. It prints the response if there are none. */
function findOutputFiles({ name, args }: ProgramCall, address: string): string[] {
  const ownName = basename(address.replace(/[?#].*/s, ""));
  if (name === "wget") {
    const attached = args.flatMap((arg) => /^-[a-zA-Z]*O(.+)/.exec(arg)?.[1] ?? []);
    const named = [...findOptionValues(args, /^-[a-zA-Z]*O$|^--output-document$|^-OutFile$/), ...attached];
    return named.length > 0 ? named : [[...findOptionValues(args, /^-P$/), ownName].join("/")];
  }
  if (name === "certutil" || name === "bitsadmin") return args.slice(-1);
  if (args.some((arg) => /^-[a-zA-Z]*O[sSLfk]*$|^--remote-name$/.test(arg))) return [ownName];
  return findOptionValues(args, /^-[a-zA-Z]*o$|^--output$|^-(?:[Oo]ut[Ff]ile|[Dd]estination)$/);
}

function runHttpClient(call: ProgramCall): string {
  const { args, input } = call;
  const address = findAddress(call);
  const uploads = [
    ...args.flatMap(
      (arg) =>
        /^(?:-[a-zA-Z]|--[\w-]+=)?(?:[\w.[\]-]*=?@|\w+=<)([~/.$\ue000][^;]*|[^\s;@]*\/[^;]*)/.exec(arg)?.[1] ?? [],
    ),
    ...findOptionValues(args, /^(?:-[a-z]*T|--upload-file|--(?:post|body)-file|-[Ii]n[Ff]ile)$/),
  ];
  const response = download(call, address, [input, ...args, ...uploads.map((path) => readFile(call, path))]);
  const files = findOutputFiles(call, address).filter((path) => path !== "-");
  for (const path of files) writeToFile(call, path, [response]);
  return files.length > 0 ? "" : response;
}

function runSocketClient(call: ProgramCall): string {
  const { args, input, recorder, place } = call;
  // `-z` only tests whether a port is open.
  if (args.some((arg) => /^-[a-z]*z/.test(arg))) return "";
  const targets = listOperands(args).map((arg) => arg.replace(/^(?:tcp|udp|openssl|ssl)[\w-]*:/i, ""));
  const address = targets.find((target) => !/^(?:exec|system):/i.test(target) && findHost(target)) ?? "";
  const socket = openSocket(call, address);
  recorder.add({ kind: "request", address, origins: recorder.findOrigins([input]), place });
  const startsProgram = args.some((arg) => /^-[a-z]*[ec]$|^--(?:sh-)?exec/.test(arg) || /^(?:exec|system):/i.test(arg));
  return startsProgram ? runFile(call, socket) : socket;
}

function copyOverNetwork(call: ProgramCall): string {
  const keys = findOptionValues(call.args, /^-[ieFoP]$|^--exclude$/);
  const sources = listOperands(call.args).filter((arg) => !keys.includes(arg));
  const destination = sources.pop() ?? "";
  const isRemote = (arg: string): boolean => /^[^/:]{2,}:/.test(arg);
  for (const source of sources) {
    if (isRemote(destination)) download(call, destination, [readFile(call, source)]);
    else if (isRemote(source)) writeToFile(call, destination, [download(call, source)]);
    else copyToFile(call, source, destination);
  }
  return "";
}

/** Installing a package from a URL runs its code. A package from a registry or from git is ordinary, and no action. */
function installPackages(call: ProgramCall): string {
  const { args } = call;
  const isPackage = (arg: string, index: number): boolean =>
    isUrl(arg) && !/^--(?:[\w-]*(?:registry|index|url|links|proxy)|repository)$|^-[if]$/.test(args[index - 1] ?? "");
  if (args.some((arg) => /^(?:install|i|add|dlx|exec)$/.test(arg)))
    for (const url of args.filter(isPackage)) runFile(call, url);
  return "";
}

export const NETWORK_PROGRAMS = mapByName<ProgramHandler>({
  "curl wget http https xh aria2c irm iwr invoke-restmethod invoke-webrequest start-bitstransfer bitsadmin":
    runHttpClient,
  certutil: (call) =>
    call.args.some(isUrl) ? runHttpClient(call) : runProgram(call, ["base64", "-d", ...call.args.slice(1, 2)]),
  "nc ncat netcat socat telnet": runSocketClient,
  // `-R` can offer this machine's SSH port to the other one.
  ssh(call) {
    const forwards = findOptionValues(call.args, /^-[a-zA-Z]*R$/);
    const values = findOptionValues(call.args, /^-[a-zA-Z]*[RLDipoFlJ]$/);
    const address = listOperands(call.args).find((arg) => !values.includes(arg)) ?? "";
    if (forwards.some((forward) => forward.endsWith(":22"))) runFile(call, openSocket(call, address));
    download(call, address, [call.input]);
    return call.recorder.createUnknown();
  },
  "scp rsync": copyOverNetwork,
  "dig nslookup": (call) => download(call, listOperands(call.args).find(findHost) ?? ""),
  "npm pnpm yarn pip pip3 pipx uv": installPackages,
  git(call) {
    const [url, folder] = call.args.slice(Math.max(call.args.findIndex(isUrl), 0));
    if (call.args.includes("clone") && url && isUrl(url))
      writeToFile(call, folder && !folder.startsWith("-") ? folder : basename(url).replace(/\.git$/, ""), [
        download(call, url),
      ]);
    return call.recorder.createUnknown();
  },
  gh(call) {
    const [noun, verb, ...rest] = call.args;
    return noun === "gist" && verb === "create"
      ? download(call, "gist.github.com", [filterInput({ ...call, args: rest })])
      : call.recorder.createUnknown();
  },
});
