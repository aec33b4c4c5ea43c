// Removes credentials from a value before it is hashed, so that rotating a key is not reported as a change. Only a
// single word is treated as a credential. Anything that could be a path, a URL or a command is kept.
import { stringsOf, Table, type Value } from "../../../parsers/value.ts";

const MARK = "[redacted]";
const NAME = /(?:key|token|secret|password|passphrase|authorization|[_-]pat)$/i;
const WORD = /^(?:(?:Bearer|Basic|Token) )?[^\s./\\~$`-][^\s\\`;|(]*$/i;
const PLACE = /:\/|\.[a-z]{1,4}$/i;
/** An argument could also be a package or a program, so it counts as a credential only if it looks random. */
const GENERATED = /^(?=.*\d)\w[\w+=-]{15,}$/;

/** Masks the credential in `NAME=value`, whether that is a whole argument or part of a URL's query. */
function withoutAssigned(text: string): string {
  if (/\s/.test(text)) return text;
  return text.replace(/(?<=^|[?&])([\w-]{1,60})=([^&#]+)/g, (pair, name: string, value: string) =>
    NAME.test(name) && GENERATED.test(value) ? `${name}=${MARK}` : pair,
  );
}

/** Tests whether an argument is the credential in a pair such as `--api-key VALUE`. */
function followsItsOption(item: Value, before: Value | undefined): boolean {
  const isOption = typeof before === "string" && /^--[\w-]+$/.test(before) && NAME.test(before);
  return isOption && typeof item === "string" && GENERATED.test(item);
}

function masked(value: Value, command: string): Value {
  if (typeof value === "string") return withoutAssigned(value);
  if (value instanceof Table) return withoutCredentials(value, command);
  if (!Array.isArray(value)) return value;
  return value.map((item, index) => (followsItsOption(item, value[index - 1]) ? MARK : masked(item, command)));
}

/** Tests whether the command refers to the variable (`$NAME`, `%NAME%`), and so might run its value. */
function isReferredTo(name: string, texts: string): boolean {
  return ["$", "${", "%", "env:"].some((mark) => texts.includes(mark + name));
}

function looksLikeCredential(value: string): boolean {
  return WORD.test(value) && !PLACE.test(value) && (!value.includes("/") || GENERATED.test(value.replaceAll("/", "")));
}

/** Masks credentials at any depth. Their keys are kept, so passing a new credential to a program is still a change. */
export function withoutCredentials(table: Table, command = ""): Table {
  const copy = table.copy();
  const words = [command, ...stringsOf(table.get("command")), ...stringsOf(table.get("args"))].join(" ");
  for (const [name, value] of table) {
    const isCredential = typeof value === "string" && NAME.test(name) && looksLikeCredential(value);
    copy.set(name, isCredential && !isReferredTo(name, command) ? MARK : masked(value, words));
  }
  return copy;
}

/** Removes the user name, the password and the query from a URL. */
export function addressWithoutCredentials(address: string): string {
  const scheme = /^[\w+.:-]{1,40}?:\/\//.exec(address)?.[0];
  if (scheme === undefined) return address.replace(/^[^/\s]*@/, "");
  return scheme + address.slice(scheme.length).replace(/^[^/\\?#]*@|\?.*/gs, "");
}
