// A JSON file in which a tool keeps tokens, and which it rewrites as they expire.

import type { Format } from "../../api/tool.ts";
import { JSON_FILE } from "./formats.ts";

/** Where all of it was read in spite of an error, its gap is known by that error and not by a hash of its text. */
export const TOKEN_FILE: Format = {
  read: (bytes) =>
    JSON_FILE.read(bytes).map((reading) =>
      reading.problems.some(({ fatal }) => fatal)
        ? reading
        : { ...reading, damaged: { text: reading.problems.map(({ cause }) => cause).join(), spares: [] } },
    ),
};
