// A call to a library function, and the helpers that read its arguments.
import type { CodeSyntax, Origin, Place, Recorder } from "./action.ts";
import { type Alternatives, describeVariable, unite } from "./texts.ts";
import type { CallArguments, Value } from "./values.ts";

export interface FunctionCall extends CallArguments {
  recorder: Recorder;
  place: Place;
  syntax: CodeSyntax;
  callee: Value;
}

/** Records what a call does, and returns its result. It returns undefined if this call is not what the row is about. */
export type CallHandler = (call: FunctionCall) => Value | Alternatives | undefined;

export function getArgument({ items }: FunctionCall, position: number): Alternatives {
  return items.at(position)?.texts ?? [];
}

export function getReceiver({ callee }: FunctionCall): Alternatives {
  return callee.receiver?.texts ?? [];
}

/** Returns an option that is passed by name, or as a field of an argument. */
export function getOption({ items, fields }: FunctionCall, ...names: string[]): Value | undefined {
  const tables = [fields, ...items.map((item) => item.fields)];
  return names.flatMap((name) => tables.flatMap((table) => table?.get(name) ?? []))[0];
}

export function listArgumentTexts({ items, fields }: FunctionCall): string[] {
  return [...items, ...fields.values()].flatMap(({ texts }) => texts);
}

/** Returns the origins of the call's receiver and arguments. */
export function findCallOrigins(call: FunctionCall): Origin[] {
  return call.recorder.findOrigins([...getReceiver(call), ...listArgumentTexts(call)]);
}

/** Returns an unknown value that is made from the call's receiver and arguments. */
export function derive(call: FunctionCall, ...more: Origin[]): Alternatives {
  return [call.recorder.createUnknown([...more, ...findCallOrigins(call)])];
}

/** Evaluates a call such as `getenv(name, fallback)`. */
export function lookUpVariable(call: FunctionCall): Alternatives {
  return unite([getArgument(call, 1), getArgument(call, 0).map(describeVariable)]);
}
