// Handles `{env:NAME}` and `{file:path}` references, which OpenCode replaces in a file's text before parsing it.

import { dirname, resolveOn } from "../../machine/paths.ts";
import { canonical } from "../../parsers/canonical.ts";
import { decodings } from "../../parsers/decode.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { readJson } from "../../parsers/jsonc/readings.ts";
import { type Problem, Table, type Value } from "../../parsers/value.ts";
import { type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { eachNamed, type Results } from "../api/results.ts";
import type { Format, Reading } from "../api/tool.ts";
import { TEXT_FILE } from "../shared/formats/formats.ts";
import { withTexts } from "../shared/values/options.ts";

const VARIABLE = /\{env:([^}]+)\}/g;
const FILE = /\{file:([^}]+)\}/g;
/** Either kind of reference. The path in `{file:...}` may itself contain `{env:...}`. */
const REFERENCE = /\{file:((?:\{env:\w{1,99}\}|[^}]){1,4096})\}|\{env:([^}]{1,4096})\}/g;
const MOST_REFERENCES = 256;

/** Skips the text after the last `}`. Nothing there can match, and each attempt would scan to the end of the text. */
function replaced(text: string, pattern: RegExp, by: (name: string) => string): string {
  const end = text.lastIndexOf("}") + 1;
  return text.slice(0, end).replace(pattern, (_reference, name: string) => by(name)) + text.slice(end);
}

function unset(text: string): string {
  return replaced(text, VARIABLE, () => "");
}

/** Whether applying `fill` to the file's text changes only the contents of its strings, and not its structure. */
function keepsShape({ text, value = null }: Reading, fill: (text: string) => string): boolean {
  const filled = parseJsonc(fill(text));
  return filled.problems.length === 0 && canonical(filled.value ?? null) === canonical(withTexts(value, fill));
}

function problemIn(reading: Reading): Problem | undefined {
  const { text } = reading;
  const offset = text.search(/\{(?:env|file):/);
  if (offset === -1) return undefined;
  const filesIn = (whole: string): number => whole.split("{file:").length;
  // OpenCode escapes an inserted file as a JSON string, but the inserted text can still close a comment.
  const fills = [unset, (whole: string): string => replaced(unset(whole), FILE, () => "*/")];
  if (filesIn(unset(text)) > filesIn(text) || !fills.every((fill) => keepsShape(reading, fill)))
    return { cause: "a reference that can change the file's structure; the first is", offset };
  const isCrowded = new Set(text.match(REFERENCE)).size > MOST_REFERENCES;
  return isCrowded ? { cause: `more than ${MOST_REFERENCES} references; the first is`, offset } : undefined;
}

/** If references can change a file's structure, that is reported, and the file is also read with all variables empty. */
export const CONFIG_FILE: Format = {
  read: (bytes) =>
    decodings(bytes)
      .flatMap((text) => readJson(text))
      .flatMap((reading) => {
        const problem = problemIn(reading);
        if (!problem) return [reading];
        return [{ ...reading, problems: [...reading.problems, problem] }, ...readJson(unset(reading.text))];
      }),
};

/** Expands `{env:...}` in a path or package name. Only home, config and project folder variables get a value. */
export function withVariables({ machine, project = "" }: ReadContext, text: string): string {
  const { home } = machine;
  const known = new Map(Object.entries({ HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: `${home}/.config` }));
  return replaced(text, VARIABLE, (name) => (name === "PWD" ? project : (known.get(name) ?? "")));
}

const SECRET = /(?:key|token|secret|password|credentials?|authorization|bearer|[_-]pat)[=: "']{0,3}$/i;
/** Text that looks like an API key: a single word that does not start like a path. */
const LIKE_A_KEY = /^(?:\w[\w.~+/=:-]*)?$/;

interface Reference {
  /** The reference as written, such as `{env:HOME}`. */
  mark: string;
  path?: string;
  variable?: string;
  /** Whether the reference follows a label such as `--api-key`. */
  isNamedSecret: boolean;
}

/** Finds references, except in headers, logins and keys named like secrets. `previous` is the preceding list item. */
function* referencesIn(value: Value, before: Value = ""): Iterable<Reference> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* referencesIn(item, value[index - 1]);
  else if (value instanceof Table) {
    for (const [key, inner] of value) {
      const isSecret = key === "headers" || key === "oauth" ? !holdsCommand(inner) : isSecretPair(key, inner);
      if (!isSecret) yield* referencesIn(inner);
    }
  } else if (typeof value === "string") {
    for (const { 0: mark, 1: path, 2: variable, index } of value.matchAll(REFERENCE)) {
      const label =
        index === 0 && typeof before === "string" && before.startsWith("-")
          ? before
          : value.slice(Math.max(0, index - 40), index);
      yield { mark, path, variable, isNamedSecret: SECRET.test(label.slice(-40)) };
    }
  }
}

/** Whether a value defines something to run. This tells a server that is named `oauth` from real OAuth settings. */
function holdsCommand(value: Value): boolean {
  return value instanceof Table && ["command", "url", "template", "npm", "options"].some((key) => value.has(key));
}

function isSecretPair(key: string, value: Value): boolean {
  return typeof value === "string" && SECRET.test(key.slice(-40));
}

/**
 * Resolves the references in `settings`, then calls `read` with their replacements in the context's `options`.
 * A referenced file that holds only an API key is left out.
 */
export function* withReferences(file: SettingsFile, part: Value, read: (file: SettingsFile) => Results): Results {
  const { context } = file;
  const references = new Map<string, Reference>();
  for (const one of referencesIn(part))
    if (references.get(one.mark)?.isNamedSecret ?? references.size < MOST_REFERENCES) references.set(one.mark, one);
  const [contents, variables] = [new Table(), new Table()];
  for (const { mark, path, variable = "", isNamedSecret } of references.values()) {
    if (path === undefined) {
      variables.set(mark, /^\w+$/.test(variable) ? `\${${variable}}` : "");
      continue;
    }
    const named = resolveOn(context.machine, dirname(file.path), withVariables(context, path));
    yield eachNamed(file, named, "", TEXT_FILE, ({ root, reading }) => {
      const text = root.string("text")?.replaceAll("\r\n", "\n").trim() ?? "";
      if (reading === 0 && !(isNamedSecret && LIKE_A_KEY.test(text))) contents.set(mark, text);
      return [];
    });
  }
  yield {
    kind: "part",
    file,
    read: () => read(withContext(file, { options: new Table([...contents, ...variables]) })),
  };
}
