// Cursor's folders, hook schema and JSON format. Both the default and the deep reader use these.

import { decodeAllWays } from "../../parsers/common/decode.ts";
import { interpretJson } from "../../parsers/jsonc/interpretations.ts";
import { parseJsonc } from "../../parsers/jsonc/parser.ts";
import { stripCommentsNaively } from "../../parsers/jsonc/strip-comments.ts";
import { homeRoot } from "../api/locations.ts";
import type { Format, Root } from "../api/tool.ts";
import type { HookSchema } from "../shared/hooks/hook-table.ts";

export const HOME = homeRoot(".cursor");

/** The folder of the Cursor CLI's configuration. Unlike the editor's, it can be relocated by variables. */
export const CLI_HOME: Root = {
  ...HOME,
  relocations: [
    { variable: "CURSOR_CONFIG_DIR" },
    { variable: "XDG_CONFIG_HOME", append: "cursor", platform: "linux" },
  ],
};

export const HOOKS: HookSchema = { start: ["sessionStart", "workspaceOpen"], defaultType: "command" };

/**
 * Cursor strips comment syntax even inside strings, and ignores a file that is then invalid. This format returns the
 * usual interpretations, plus the stripped text if that is valid or the parser gave up on it.
 */
export const CURSOR_JSON_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes).flatMap((text) => {
      const stripped = stripCommentsNaively(text).map((strippedText) => ({
        text: strippedText,
        ...parseJsonc(strippedText),
      }));
      return [
        ...interpretJson(text),
        ...stripped.filter(({ problems }) => problems[0]?.fatal ?? problems.length === 0),
      ];
    }),
};
