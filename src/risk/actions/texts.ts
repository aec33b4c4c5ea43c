// Helpers for text that is only partly known. Each unknown part is a placeholder from `Recorder.createUnknown`, or
// `${NAME}` for a variable that the script does not set. A value is a list of alternatives, since any branch may run.
import { findUrls } from "../../redact/text/command-targets.ts";

export type Alternatives = string[];

const MAX_ALTERNATIVES = 40;
const MAX_COMBINATIONS = 16;

/** A placeholder is a number between two private-use characters, which every parser takes for part of a word. */
export function formatPlaceholder(index: number): string {
  return `\ue000${index}\ue001`;
}

/** Returns the number of each placeholder in a text. */
export function listPlaceholders(text: string): number[] {
  const indexes: number[] = [];
  for (let at = text.indexOf("\ue000"); at !== -1; at = text.indexOf("\ue000", at + 1))
    indexes.push(Number.parseInt(text.slice(at + 1, at + 10), 10));
  return indexes;
}

export function hasPlaceholder(text: string): boolean {
  return text.includes("\ue000");
}

export function isPlaceholder(text: string): boolean {
  return /^\ue000\d+\ue001$/.test(text);
}

/** Returns the text without its unknown parts. */
export function dropUnknown(text: string, replacement = ""): string {
  return text.replace(/\ue000\d+\ue001|\$\{\w*\}/g, replacement);
}

export function unite(values: readonly Alternatives[]): Alternatives {
  if (values.length === 1) return values[0] ?? [];
  const all = new Set<string>();
  for (const value of values) for (const text of value) if (all.size < MAX_ALTERNATIVES) all.add(text);
  return [...all];
}

/** Picks one alternative from each value, so that every alternative is picked, and every combination if they are few. */
export function listVariants(values: readonly Alternatives[]): string[][] {
  const combinations = values.reduce((count, { length }) => count * (length || 1), 1);
  const isFew = combinations <= MAX_COMBINATIONS;
  const count = isFew ? combinations : values.reduce((most, { length }) => Math.max(most, length), 0);
  const variants: string[][] = [];
  for (let variant = 0; variant < count; variant++) {
    let rest = variant;
    variants.push(
      values.map((value) => {
        const text = value[rest % value.length] ?? "";
        if (isFew) rest = Math.floor(rest / (value.length || 1));
        return text;
      }),
    );
  }
  return variants;
}

export function concatenate(values: readonly Alternatives[], separator = ""): Alternatives {
  return values.length === 1 ? (values[0] ?? []) : listVariants(values).map((parts) => parts.join(separator));
}

const FOLDER_VARIABLES = new Map([
  ["HOME", "~"],
  ["USERPROFILE", "~"],
  ["ZDOTDIR", "~"],
  ["XDG_CONFIG_HOME", "~/.config"],
  ["APPDATA", "~/AppData/Roaming"],
  ["LOCALAPPDATA", "~/AppData/Local"],
]);

/** Returns the text that stands for an environment variable which the script does not set. */
export function describeVariable(name: string): string {
  return FOLDER_VARIABLES.get(name.toUpperCase()) ?? `\${${name}}`;
}

/** Spells a path the way that actions do. A relative path is resolved against `cwd`, if that is known. */
export function normalizePath(text: string, cwd?: string): string {
  const path = text
    .trim()
    .replace(/[\\/]+(?:\.(?:[\\/]+|$))*/g, "/")
    .replace(/^(?:[A-Za-z]:)?\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/, "~")
    .replace(/^\.\/(?=.)|(?<=.)\/$/g, "");
  if (cwd === undefined || cwd === "." || /^(?:[/~$\ue000]|[A-Za-z]:)/.test(path)) return path;
  return path === "." ? cwd : `${cwd}/${path}`;
}

export function isUrl(text: string): boolean {
  return /^(?:https?|ftps?|wss?):\/\//i.test(text);
}

/** Returns the host of a URL, or of an address such as `user@host:path`. An unknown part of it is shown as `*`. */
export function findHost(address: string): string | undefined {
  const url = address.includes("://") ? address : `http://${address}`;
  const [span] = findUrls(url)[0]?.hosts ?? [];
  const host = span ? dropUnknown(url.slice(span.start, span.end), "*").toLowerCase() : "";
  // A variable at the end is usually the path, as in `https://host${path}`.
  const known = host.replace(/(?<=\w)\*+$/, "");
  return /^[^\s$~.-][^\s$]{0,200}$/.test(known) && /^localhost$|\.[^*.]+$/.test(known) ? known : undefined;
}

export function isLocalHost(host: string | undefined): boolean {
  return /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0)$/.test(host ?? "");
}
