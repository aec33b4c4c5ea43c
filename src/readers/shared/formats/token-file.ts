// The format of a JSON file in which a tool stores access tokens, and which it rewrites whenever they expire.

import type { Format } from "../../api/tool.ts";
import { JSON_FILE } from "./formats.ts";

/**
 * If the parser recovers from a syntax error, the gap is identified by the kind of error and not by a hash of the file.
 * Otherwise every refreshed token would raise a new alarm.
 */
export const TOKEN_FILE: Format = {
  read: (bytes) =>
    JSON_FILE.read(bytes).map((interpretation) =>
      interpretation.problems.some(({ fatal }) => fatal)
        ? interpretation
        : {
            ...interpretation,
            partialDamage: { text: interpretation.problems.map(({ cause }) => cause).join(), unaffectedEvents: [] },
          },
    ),
};
