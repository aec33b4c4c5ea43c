// A section is the value under one key of a settings file, such as `[tasks.lint]` in mise.toml. It is watched as a
// script of its own, so that the rest of the file can change quietly. This file gives a section its name and its text.
// The text depends only on the file and the name, so a patch can find it again in any version of the file.

import { basename, extension, foldCase } from "../../machine/paths.ts";
import { toCanonicalText } from "../../parsers/common/canonical.ts";
import { lookUp, type Parsed, Table, type Value } from "../../parsers/common/value.ts";
import { parseIni } from "../../parsers/ini.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { parseToml } from "../../parsers/toml/parser.ts";
import { parseYamlDocuments } from "../../parsers/yaml/documents.ts";

/** The name of the section that is a whole manifest, apart from its version number. */
export const ALL_BUT_VERSION = "[all but version]";
const ALL_KEYS = "[*]";

/** Matches the JSON manifests that have a version number, which changes with every release. */
export const VERSIONED_MANIFEST = /\/(?:package|plugin|marketplace|manifest|composer)\.json$/;
/** The manifests that are code, each with a pattern for the version numbers in it. */
const VERSIONS_IN_CODE = new Map([
  ["setup.py", /(?<=\bversion ?= ?["'])\d[\w.+-]*(?=["'])/g],
  ...["Gemfile", "gems.rb"].map((name) => [name, /(?<=(?:,|\bruby) ["'])[~<>=! ]{0,3}\d[\w.]*(?=["'])/g] as const),
]);

/** The keys of a task that do not change what it runs. */
const COSMETIC_KEYS = new Set(["description", "help", "hide", "sources", "outputs"]);

export type SettingsFormat = "toml" | "yaml" | "json" | "ini" | "spaced ini";

export function detectSettingsFormat(path: string, text: string): SettingsFormat {
  const [name, type] = [foldCase(basename(path)), extension(path)];
  if (type === "toml" || name === "pipfile" || path.endsWith(".cargo/config")) return "toml";
  if (/^(?:ini|cfg|conf)$/.test(type) || /^\.?(?:npm|pylint)rc$/.test(name)) return "ini";
  if (name === ".yarnrc") return "spaced ini";
  if (type.startsWith("json")) return "json";
  // A file such as `.prettierrc` may be JSON or YAML.
  return /^ya?ml$/.test(type) || !/^\s*[{/]/.test(text) ? "yaml" : "json";
}

/** The result has `text` if its offsets refer to a text with other line endings. */
export function parseSettings(text: string, format: SettingsFormat): Parsed & { text?: string } {
  if (format === "toml") return parseToml(text);
  if (format === "yaml") {
    const { documents, ...rest } = parseYamlDocuments(text);
    return { ...rest, value: documents[0] };
  }
  if (format === "json") return parseJsonc(text);
  return parseIni(format === "ini" ? text : text.replace(/^[ \t]*(\S+)[ \t]/gm, "$1="));
}

/** A value that is neither a table nor a list, with the keys that lead to it. */
export interface Leaf {
  keys: readonly string[];
  text: string;
  offset: number;
}

export function* listLeaves(value: Value, keys: readonly string[] = [], offset = 0): Iterable<Leaf> {
  if (Array.isArray(value)) for (const item of value) yield* listLeaves(item, keys, offset);
  else if (value instanceof Table)
    for (const [key, child] of value) yield* listLeaves(child, [...keys, key], value.getKeyOffset(key));
  else yield { keys, text: typeof value === "string" ? value : toCanonicalText(value), offset };
}

function formatKeys(keys: readonly string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
}

/** A section is named as a TOML header would name it, whatever the file's format. */
export function formatSectionName(keys: readonly string[]): string {
  return keys.length === 0 ? ALL_KEYS : `[${formatKeys(keys)}]`;
}

function parseSectionName(name: string): string[] | undefined {
  if (name === ALL_KEYS) return [];
  const { value = null, problems } = parseToml(`${name}\nend = 0`);
  return problems.length === 0 ? [...listLeaves(value)][0]?.keys.slice(0, -1) : undefined;
}

/**
 * Writes a section as shell text, so that its commands are redacted, compared and ranked like any script's. Text with
 * spaces may be a command, so it stands by itself below a comment with its key. Any other value is an assignment.
 */
export function renderSection(keys: readonly string[], value: Value): string {
  const isTask = /^(?:tasks|scripts)$/.test(keys.at(-2) ?? "");
  // A description may be a template, and a template can run a command.
  const isCosmetic = ({ keys: [key = ""], text }: Leaf): boolean => COSMETIC_KEYS.has(key) && !/\{[{%]/.test(text);
  const sorted = value instanceof Table ? new Table([...value].sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const leaves = [...listLeaves(sorted)].filter((leaf) => !(isTask && isCosmetic(leaf)));
  const lines = leaves.map(({ keys: innerKeys, text }) => {
    const label = formatKeys(innerKeys.length > 0 ? innerKeys : keys.slice(-1));
    if (!/\s/.test(text) || innerKeys.includes("env")) return `${label}=${JSON.stringify(text)}\n`;
    // The marks keep a line of the text from passing for the start or the end of a value.
    return `#: ${label}\n${text.replace(/^(?=#+:)/gm, "#")}\n#:\n`;
  });
  return lines.join("");
}

/** Whether a file is watched as the section `ALL_BUT_VERSION`, since a new version alone is no change to what runs. */
export function hasVersion(path: string): boolean {
  return VERSIONED_MANIFEST.test(path) || VERSIONS_IN_CODE.has(basename(path));
}

/** Returns a manifest's text with its version number left empty. */
export function blankVersion(path: string, text: string): string {
  const versions = VERSIONS_IN_CODE.get(basename(path));
  if (versions) return text.replace(versions, "");
  const { value } = parseJsonc(text, { select: new Map([["version", "all"]]) });
  if (!(value instanceof Table) || !value.has("version")) return text;
  const offset = value.getKeyOffset("version");
  return text.slice(0, offset) + text.slice(offset).replace(/^("version"\s*:\s*")\d[\w.+-]*"/, '$1"');
}

/** Returns the text of the section `name` in a file, or undefined if there is no such section. */
export function readSection(path: string, text: string, name: string): string | undefined {
  if (name === ALL_BUT_VERSION) return blankVersion(path, text);
  const keys = parseSectionName(name);
  const root = keys && parseSettings(text, detectSettingsFormat(path, text)).value;
  const found = keys && root instanceof Table ? lookUp(root, keys) : undefined;
  return keys && found && renderSection(keys, found.value);
}
