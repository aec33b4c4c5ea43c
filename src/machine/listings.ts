// Derives the results of `list`, `subfolders` and a filtered `browse` from one full listing of a folder.
import { type Failure, type Inside, isFailure } from "./machine.ts";
import { narrowed } from "./paths.ts";

type Listed = Inside | Failure | undefined;

/** Keeps all subfolders, and only the other names that match `wanted`. */
export function narrowedInside(inside: Listed, wanted: RegExp | undefined): Listed {
  return wanted && inside && !isFailure(inside) ? { ...inside, others: narrowed(inside.others, wanted) } : inside;
}

export function subfoldersIn(inside: Listed, andLinks = false): string[] {
  return inside && !isFailure(inside) ? inside.folders.concat(andLinks ? inside.irregular : []).sort() : [];
}

export function namesInside(inside: Listed, wanted?: RegExp): string[] | Failure | undefined {
  return inside && !isFailure(inside) ? narrowed(inside.folders.concat(inside.others), wanted).sort() : inside;
}
