// Describes the library functions that are no actions, but make the values that actions use: decoded text, paths and
// addresses. The keys are as in known-calls.ts.
import { mapByName } from "../../analysis/tables/word-lists.ts";
import {
  type CallHandler,
  derive,
  type FunctionCall,
  getArgument,
  getReceiver,
  listArgumentTexts,
  lookUpVariable,
} from "./function-call.ts";
import { type Alternatives, concatenate, dropUnknown, isUrl, unite } from "./texts.ts";
import { createNamedValue, mergeValues } from "./values.ts";

function decode(call: FunctionCall): Alternatives {
  return derive(call, { kind: "decoded", encoded: getArgument(call, 0)[0] ?? "" });
}

/** Evaluates `list.join(separator)`, Python's `separator.join(list)`, and the joining of paths. */
function join(call: FunctionCall): Alternatives {
  const { items, callee } = call;
  const joinTexts = (parts: { texts: Alternatives }[], separator = ""): Alternatives =>
    concatenate(
      parts.map(({ texts }) => texts),
      separator,
    );
  if (callee.receiver?.items?.length) return joinTexts(callee.receiver.items, getArgument(call, 0)[0] ?? ",");
  if (items[0]?.items?.length) return joinTexts(items[0].items, getReceiver(call)[0]);
  if (callee.receiver && callee.reference?.endsWith("joinpath")) return joinTexts([callee.receiver, ...items], "/");
  // With one argument, either it or the receiver is a list whose items are not known one by one.
  const isList = items.length === 0 || (items.length === 1 && callee.reference?.endsWith("join"));
  return isList ? unite([getReceiver(call), getArgument(call, 0)]) : joinTexts(items, "/");
}

export const CONVERSIONS = mapByName<CallHandler>({
  ["atob *.b64decode *.urlsafe_b64decode *.b32decode *.b85decode *.a85decode *.decodebytes *.fromhex *.unhexlify " +
    "*.decompress codecs.decode *.inflateSync *.gunzipSync *.brotliDecompressSync *.createDecipheriv *.decrypt " +
    "*.decode64 *.strict_decode64 *.decode_base64 *.base64_decode *.gzinflate *.DecodeString"]: decode,
  // Parsers use these on single characters all the time, so they count only with a list of numbers from the script.
  "*.fromCharCode *.fromCodePoint chr bytes unescape *.pack"(call) {
    const numbers = dropUnknown([...getReceiver(call), ...listArgumentTexts(call)].join(" "));
    return numbers.split(/\b\d/, 5).length > 4 ? derive(call, { kind: "decoded", encoded: numbers }) : undefined;
  },
  "*.unpack *.unpack1": (call) =>
    /^[mHu]/.test(getArgument(call, 0)[0] ?? "")
      ? derive(call, { kind: "decoded", encoded: getReceiver(call)[0] ?? "" })
      : undefined,
  "*.toString": (call) => (/^(?:base64|hex)/.test(getArgument(call, 0)[0] ?? "") ? derive(call) : getReceiver(call)),
  "Buffer.from Buffer": (call) =>
    getArgument(call, 1).some((name) => /^(?:base64|hex)/.test(name)) ? decode(call) : getArgument(call, 0),
  "*.join *.Join *.resolve *.joinpath Path pathlib.Path": join,
  "*.expanduser *.expandvars *.expand_path *.normalize *.abspath *.realpath *.pathToFileURL *.promisify str String string byte URI URI.parse shlex.split *.glob":
    (call) => call.items[0] ?? { texts: getReceiver(call) },
  URL: (call) =>
    isUrl(getArgument(call, 0)[0] ?? "") || call.items.length < 2
      ? getArgument(call, 0)
      : concatenate([getArgument(call, 1), getArgument(call, 0)], "/"),
  "*.trim *.strip *.encode *.decode *.split *.filter *.to_s *.unwrap": ({ callee }) =>
    callee.receiver && { texts: callee.receiver.texts, items: callee.receiver.items },
  "*.values *.items *.entries": (call) => {
    const fields = (call.items[0] ?? call.callee.receiver)?.fields;
    return fields?.size ? mergeValues([...fields.values()]).texts : undefined;
  },
  "*.format *.Sprintf *.sprintf"(call) {
    const [template = [], ...values] = call.callee.reference?.endsWith("format")
      ? [getReceiver(call), ...call.items.map(({ texts }) => texts)]
      : call.items.map(({ texts }) => texts);
    const parts = (template[0] ?? "").split(/%[svd]|\{\d?\}/);
    return parts.length > 1 ? concatenate(parts.flatMap((part, index) => [[part], values[index] ?? []])) : undefined;
  },
  "*.getenv *.Getenv env.var": lookUpVariable,
  "os.Environ env.vars env.toObject": ({ recorder }) => [recorder.createUnknown([{ kind: "environment" }])],
  "*.tmpdir *.gettempdir *.TempDir": () => ["/tmp"],
  "*.readdirSync *.readdir *.listdir *.iterdir": (call) =>
    call.items.length > 0 ? ["*"] : getReceiver(call).map((folder) => `${folder}/*`),
  "*.createRequire": ({ recorder }) => createNamedValue(recorder, "require"),
});
