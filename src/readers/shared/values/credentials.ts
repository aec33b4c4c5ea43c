// Removes credentials from a value before it is hashed, so that rotating a key is not reported as a change. Only a
// single word is treated as a credential. Anything that could be a path, a URL or a command is kept.
import { Table, toStringList, type Value } from "../../../parsers/common/value.ts";

const MASK = "[redacted]";
const CREDENTIAL_NAME = /(?:key|token|secret|password|passphrase|authorization|[_-]pat)$/i;
const SINGLE_WORD = /^(?:(?:Bearer|Basic|Token) )?[^\s./\\~$`-][^\s\\`;|(]*$/i;
const URL_OR_FILE_NAME = /:\/|\.[a-z]{1,4}$/i;
/** An argument could also be a package or a program, so it counts as a credential only if it looks random. */
const RANDOM_LOOKING = /^(?=.*\d)\w[\w+=-]{15,}$/;

/** Masks the credential in `NAME=value`, whether that is a whole argument or part of a URL's query. */
function maskAssignments(text: string): string {
  if (/\s/.test(text)) return text;
  return text.replace(/(?<=^|[?&])([\w-]{1,60})=([^&#]+)/g, (pair, name: string, value: string) =>
    CREDENTIAL_NAME.test(name) && RANDOM_LOOKING.test(value) ? `${name}=${MASK}` : pair,
  );
}

/** Tests whether an argument is the credential in a pair such as `--api-key VALUE`. */
function isCredentialArgument(item: Value, previous: Value | undefined): boolean {
  const isOption = typeof previous === "string" && /^--[\w-]+$/.test(previous) && CREDENTIAL_NAME.test(previous);
  return isOption && typeof item === "string" && RANDOM_LOOKING.test(item);
}

function maskValue(value: Value, command: string): Value {
  if (typeof value === "string") return maskAssignments(value);
  if (value instanceof Table) return withoutCredentials(value, command);
  if (!Array.isArray(value)) return value;
  return value.map((item, index) => (isCredentialArgument(item, value[index - 1]) ? MASK : maskValue(item, command)));
}

/** Tests whether the command refers to the variable (`$NAME`, `%NAME%`), and so might run its value. */
function isReferenced(name: string, command: string): boolean {
  return ["$", "${", "%", "env:"].some((prefix) => command.includes(prefix + name));
}

function looksLikeCredential(value: string): boolean {
  return (
    SINGLE_WORD.test(value) &&
    !URL_OR_FILE_NAME.test(value) &&
    (!value.includes("/") || RANDOM_LOOKING.test(value.replaceAll("/", "")))
  );
}

/** Masks credentials at any depth. Their keys are kept, so passing a new credential to a program is still a change. */
export function withoutCredentials(table: Table, command = ""): Table {
  const copy = table.copy();
  const commandText = [command, ...toStringList(table.get("command")), ...toStringList(table.get("args"))].join(" ");
  for (const [name, value] of table) {
    const isCredential = typeof value === "string" && CREDENTIAL_NAME.test(name) && looksLikeCredential(value);
    copy.set(name, isCredential && !isReferenced(name, command) ? MASK : maskValue(value, commandText));
  }
  return copy;
}

/** Removes the user name, the password and the query from a URL. */
export function urlWithoutCredentials(url: string): string {
  const scheme = /^[\w+.:-]{1,40}?:\/\//.exec(url)?.[0];
  if (scheme === undefined) return url.replace(/^[^/\s]*@/, "");
  return scheme + url.slice(scheme.length).replace(/^[^/\\?#]*@|\?.*/gs, "");
}
