// Handles `{env:NAME}` and `{file:path}` references, which OpenCode replaces in a file's text before parsing it.

import { dirname, resolveWithHome } from "../../machine/paths.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { type Problem, Table, type Value } from "../../parsers/common/value.ts";
import { interpretJson } from "../../parsers/jsonc/interpretations.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { type ReadContext, type SettingsFile, withContext } from "../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../api/results.ts";
import type { Format, Interpretation } from "../api/tool.ts";
import { TEXT_FILE } from "../shared/formats/formats.ts";
import { mapStrings } from "../shared/values/substitutions.ts";

const ENV_REFERENCE = /\{env:([^}]+)\}/g;
const FILE_REFERENCE = /\{file:([^}]+)\}/g;
/** Either kind of reference. The path in `{file:...}` may itself contain `{env:...}`. */
const ANY_REFERENCE = /\{file:((?:\{env:\w{1,99}\}|[^}]){1,4096})\}|\{env:([^}]{1,4096})\}/g;
const MAX_REFERENCES = 256;

/** Skips the text after the last `}`. Nothing there can match, and each attempt would scan to the end of the text. */
function replaceReferences(text: string, pattern: RegExp, replacer: (name: string) => string): string {
  const end = text.lastIndexOf("}") + 1;
  return text.slice(0, end).replace(pattern, (_reference, name: string) => replacer(name)) + text.slice(end);
}

function removeEnvReferences(text: string): string {
  return replaceReferences(text, ENV_REFERENCE, () => "");
}

/** Whether applying `fill` to the file's text changes only the contents of its strings, and not its structure. */
function keepsStructure({ text, value = null }: Interpretation, fill: (text: string) => string): boolean {
  const filled = parseJsonc(fill(text));
  return (
    filled.problems.length === 0 && toCanonicalText(filled.value ?? null) === toCanonicalText(mapStrings(value, fill))
  );
}

function findReferenceProblem(interpretation: Interpretation): Problem | undefined {
  const { text } = interpretation;
  const offset = text.search(/\{(?:env|file):/);
  if (offset === -1) return undefined;
  const countFileReferences = (source: string): number => source.split("{file:").length;
  // OpenCode escapes an inserted file as a JSON string, but the inserted text can still close a comment.
  const fills = [
    removeEnvReferences,
    (source: string): string => replaceReferences(removeEnvReferences(source), FILE_REFERENCE, () => "*/"),
  ];
  if (
    countFileReferences(removeEnvReferences(text)) > countFileReferences(text) ||
    !fills.every((fill) => keepsStructure(interpretation, fill))
  )
    return { cause: "a reference that can change the file's structure; the first is", offset };
  const hasTooMany = new Set(text.match(ANY_REFERENCE)).size > MAX_REFERENCES;
  return hasTooMany ? { cause: `more than ${MAX_REFERENCES} references; the first is`, offset } : undefined;
}

/** A file whose references can change its structure is reported, and is also read with all variables empty. */
export const OPENCODE_CONFIG_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes)
      .flatMap((text) => interpretJson(text))
      .flatMap((interpretation) => {
        const problem = findReferenceProblem(interpretation);
        if (!problem) return [interpretation];
        return [
          { ...interpretation, problems: [...interpretation.problems, problem] },
          ...interpretJson(removeEnvReferences(interpretation.text)),
        ];
      }),
};

/** Expands `{env:...}` in a path or package name. Only home, config and project folder variables get a value. */
export function expandPathVariables({ machine, project = "" }: ReadContext, text: string): string {
  const { home } = machine;
  const values = new Map(Object.entries({ HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: `${home}/.config` }));
  return replaceReferences(text, ENV_REFERENCE, (name) => (name === "PWD" ? project : (values.get(name) ?? "")));
}

const SECRET_LABEL = /(?:key|token|secret|password|credentials?|authorization|bearer|[_-]pat)[=: "']{0,3}$/i;
/** Text that looks like an API key: a single word that does not start like a path. */
const API_KEY_SHAPE = /^(?:\w[\w.~+/=:-]*)?$/;

interface Reference {
  /** The reference as written, such as `{env:HOME}`. */
  placeholder: string;
  path?: string;
  variable?: string;
  /** Whether the reference follows a label such as `--api-key`. */
  hasSecretLabel: boolean;
}

/** Finds references, except in headers, logins and keys named like secrets. `previous` is the preceding list item. */
function* findReferences(value: Value, previous: Value = ""): Iterable<Reference> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* findReferences(item, value[index - 1]);
  else if (value instanceof Table) {
    for (const [key, inner] of value) {
      const isSecret = key === "headers" || key === "oauth" ? !definesCommand(inner) : isSecretPair(key, inner);
      if (!isSecret) yield* findReferences(inner);
    }
  } else if (typeof value === "string") {
    for (const { 0: placeholder, 1: path, 2: variable, index } of value.matchAll(ANY_REFERENCE)) {
      const label =
        index === 0 && typeof previous === "string" && previous.startsWith("-")
          ? previous
          : value.slice(Math.max(0, index - 40), index);
      yield { placeholder, path, variable, hasSecretLabel: SECRET_LABEL.test(label.slice(-40)) };
    }
  }
}

/** Whether a value defines something to run. This tells a server that is named `oauth` from real OAuth settings. */
function definesCommand(value: Value): boolean {
  return value instanceof Table && ["command", "url", "template", "npm", "options"].some((key) => value.has(key));
}

function isSecretPair(key: string, value: Value): boolean {
  return typeof value === "string" && SECRET_LABEL.test(key.slice(-40));
}

/**
 * Resolves the references in `settings`, then calls `read` with their replacements in the context's `substitutions`.
 * A referenced file that holds only an API key is left out.
 */
export function* readWithReferences(
  file: SettingsFile,
  settings: Value,
  read: (file: SettingsFile) => Results,
): Results {
  const { context } = file;
  const references = new Map<string, Reference>();
  for (const reference of findReferences(settings))
    if (references.get(reference.placeholder)?.hasSecretLabel ?? references.size < MAX_REFERENCES)
      references.set(reference.placeholder, reference);
  const [contents, variables] = [new Table(), new Table()];
  for (const { placeholder, path, variable = "", hasSecretLabel } of references.values()) {
    if (path === undefined) {
      variables.set(placeholder, /^\w+$/.test(variable) ? `\${${variable}}` : "");
      continue;
    }
    const resolvedPath = resolveWithHome(context.machine, dirname(file.path), expandPathVariables(context, path));
    yield requestReferencedFiles(file, resolvedPath, "", TEXT_FILE, ({ root, interpretationIndex }) => {
      const text = root.string("text")?.replaceAll("\r\n", "\n").trim() ?? "";
      if (interpretationIndex === 0 && !(hasSecretLabel && API_KEY_SHAPE.test(text))) contents.set(placeholder, text);
      return [];
    });
  }
  yield {
    kind: "part",
    file,
    read: () => read(withContext(file, { substitutions: new Table([...contents, ...variables]) })),
  };
}
