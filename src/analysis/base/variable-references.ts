// Expands the `${NAME}` references that tools fill in as plain text, for example in a hook's arguments or in the path
// of an `envFile`. A shell's own expansion has different rules: see shell/expand-words.ts.

import { basename } from "../../machine/paths.ts";

/** Matches `${name}`, `${env:name}`, `${name:-default}` and `${name:qualifier}`. */
const REFERENCE = /\$\{(?:env:)?([\w/]+)(?::-([^${}]*)|:([^${}]*))?\}/g;

export interface VariableReference {
  name: string;
  defaultValue: string | undefined;
  /** The text after a plain colon, like `api` in `${workspaceFolder:api}`. */
  qualifier: string | undefined;
  /** Where the reference starts in the text. */
  offset: number;
}

/** Replaces each reference with the result of `lookUp`. If that is undefined, the reference stays as written. */
export function expandVariableReferences(
  text: string,
  lookUp: (reference: VariableReference) => string | undefined,
): string {
  return text.replace(
    REFERENCE,
    (whole, name, defaultValue, qualifier, offset) => lookUp({ name, defaultValue, qualifier, offset }) ?? whole,
  );
}

export function listReferencedVariables(text: string): string[] {
  return [...text.matchAll(REFERENCE)].map(([, name = ""]) => name);
}

/** Returns the value of a variable that means the same in every tool, or undefined for any other name. */
export function lookUpCommonVariable(name: string, home: string, project: string): string | undefined {
  if (name === "HOME" || name === "USERPROFILE" || name === "userHome") return home;
  if (name === "pathSeparator" || name === "/") return "/";
  return name === "workspaceFolderBasename" ? basename(project) : undefined;
}
