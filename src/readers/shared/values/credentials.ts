// Takes the credentials out of a value before it is hashed, so that a new key is no change. Only a single word is
// taken for one: whatever could be a path, an address or a command stays.
import { stringsOf, Table, type Value } from "../../../parsers/value.ts";

const MARK = "[redacted]";
const NAME = /(?:key|token|secret|password|passphrase|authorization|[_-]pat)$/i;
const WORD = /^(?:(?:Bearer|Basic|Token) )?[^\s./\\~$`-][^\s\\`;|(]*$/i;
const PLACE = /:\/|\.[a-z]{1,4}$/i;
/** Among arguments a word may as well be a package or a program, so it must also look generated. */
const GENERATED = /^(?=.*\d)\w[\w+=-]{15,}$/;

/** `NAME=value`, as an argument or in an address's query. */
function withoutAssigned(text: string): string {
  if (/\s/.test(text)) return text;
  return text.replace(/(?<=^|[?&])([\w-]{1,60})=([^&#]+)/g, (pair, name: string, value: string) =>
    NAME.test(name) && GENERATED.test(value) ? `${name}=${MARK}` : pair,
  );
}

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

/** Whether a command beside it takes the variable, and so may run it. */
function isReferredTo(name: string, texts: string): boolean {
  return ["$", "${", "%", "env:"].some((mark) => texts.includes(mark + name));
}

function looksLikeCredential(value: string): boolean {
  return WORD.test(value) && !PLACE.test(value) && (!value.includes("/") || GENERATED.test(value.replaceAll("/", "")));
}

/** Their names stay, so a credential that is newly handed to a program is still a change. */
export function withoutCredentials(table: Table, command = ""): Table {
  const copy = table.copy();
  const words = [command, ...stringsOf(table.get("command")), ...stringsOf(table.get("args"))].join(" ");
  for (const [name, value] of table) {
    const isCredential = typeof value === "string" && NAME.test(name) && looksLikeCredential(value);
    copy.set(name, isCredential && !isReferredTo(name, command) ? MARK : masked(value, words));
  }
  return copy;
}

/** Without its user, password and query. */
export function addressWithoutCredentials(address: string): string {
  const scheme = /^[\w+.:-]{1,40}?:\/\//.exec(address)?.[0];
  if (scheme === undefined) return address.replace(/^[^/\s]*@/, "");
  return scheme + address.slice(scheme.length).replace(/^[^/\\?#]*@|\?.*/gs, "");
}
