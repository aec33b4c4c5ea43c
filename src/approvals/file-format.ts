// Writes and parses the approvals file. docs/approvals.schema.json describes its format.

import { UserError } from "../machine/errors.ts";
import { type Failure, isFailure } from "../machine/machine.ts";
import type { Approval, Approvals } from "../model/approvals.ts";
import { KEY_LENGTH, WHENS } from "../model/entry.ts";
import type { Safe } from "../model/safe.ts";
import { SCANNER_VERSION } from "../model/scanner-version.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { parseJsonc } from "../parsers/jsonc/parser.ts";
import type { TextKind } from "../redact/redact.ts";
import { storedToSafeText } from "../redact/safe.ts";
import {
  createTextDecoders,
  expectArray,
  expectBoolean,
  expectHex,
  expectObject,
  MalformedDataError,
  readAcceptance,
  type TextDecoders,
  throwMalformed,
} from "../store/decode.ts";

const [FORMAT_NAME, FORMAT_VERSION] = ["gledach-snare-approvals", 2];

export function serializeApprovals({ deep, entries }: Approvals): string {
  return `${JSON.stringify({ format: FORMAT_NAME, version: FORMAT_VERSION, rules: SCANNER_VERSION, deep, entries }, undefined, 2)}\n`;
}

function readText(value: unknown, description: string, kind?: TextKind): Safe {
  return typeof value === "string"
    ? storedToSafeText(value, Number.POSITIVE_INFINITY, kind)
    : throwMalformed(description);
}

function readApproval(value: unknown, texts: TextDecoders): Approval {
  const stored = expectObject(value, "an entry");
  const { key, source, tool, when, event, matcher, name, type, line, accepted } = stored;
  const { label, path } = texts;
  const readOptionalList = (field: string, kind?: TextKind): Safe[] | undefined => {
    const description = `an entry's ${field}`;
    return stored[field] === undefined
      ? undefined
      : expectArray(stored[field], description).map((item) => readText(item, description, kind));
  };
  return {
    key: expectHex(key, "an entry's key", KEY_LENGTH),
    source: path(source, "an entry's source"),
    tool: label(tool, "an entry's tool"),
    when: WHENS.find((item) => item === when) ?? throwMalformed("an entry's when"),
    event: label(event, "an entry's event"),
    matcher: matcher === null ? null : label(matcher, "an entry's matcher"),
    name: name === null ? null : label(name, "an entry's name"),
    type: label(type, "an entry's type"),
    line: readText(line, "an entry's line"),
    if: stored.if === undefined ? undefined : label(stored.if, "an entry's if"),
    sets: readOptionalList("sets", "path"),
    fields: readOptionalList("fields"),
    facts: readOptionalList("facts"),
    files: readOptionalList("files", "path"),
    accepted: accepted === undefined ? accepted : readAcceptance(accepted, texts),
  };
}

function readPositiveInteger(value: unknown, description: string): number {
  return typeof value === "number" && Number.isInteger(value) && value > 0 ? value : throwMalformed(description);
}

export function createUnreadableApprovalsError(name: string, failure: Failure | undefined): UserError {
  return new UserError(`cannot read the approvals in ${name}: ${failure?.cause ?? "no such file"}`);
}

/** Parses an approvals file, or throws a `UserError`. `name` is the file's name in error messages. */
export function parseApprovals(bytes: Buffer | Failure | undefined, name: string): Approvals {
  if (!bytes || isFailure(bytes)) throw createUnreadableApprovalsError(name, bytes);
  try {
    const { value, problems } = parseJsonc(decodeAllWays(bytes)[0]);
    if (problems[0]) throw new MalformedDataError(problems[0].cause);
    const strictJson = JSON.stringify(value ?? null, (_key, inner) =>
      inner instanceof Map ? Object.fromEntries(inner) : inner,
    );
    const { format, version, rules, deep, entries } = expectObject(JSON.parse(strictJson), "the top level");
    if (format !== FORMAT_NAME) throw new UserError(`${name} is not a file of approvals; export writes one`);
    if (
      readPositiveInteger(version, "the version") > FORMAT_VERSION ||
      readPositiveInteger(rules, "rules") > SCANNER_VERSION
    )
      throw new UserError(`${name} is from a newer release; upgrade gledach-snare`);
    const texts = createTextDecoders();
    return {
      deep: expectBoolean(deep, "deep"),
      hasLinesOnly: version === 1,
      entries: expectArray(entries, "the list of entries").map((item) => readApproval(item, texts)),
    };
  } catch (error) {
    if (!(error instanceof MalformedDataError)) throw error;
    throw new UserError(`${name} is corrupt: ${error.message}. Restore it, or run export again`);
  }
}
