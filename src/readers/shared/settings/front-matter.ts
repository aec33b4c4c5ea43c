// Reads the Markdown files of skills, subagents and commands: hooks and MCP servers in the front matter, and shell
// commands embedded in the body.
import { dirname } from "../../../machine/paths.ts";
import { decodeAllWays } from "../../../parsers/common/decode.ts";
import { lookUp, Table, toList } from "../../../parsers/common/value.ts";
import { parseMarkdown } from "../../../parsers/markdown.ts";
import { type SettingsFile, withContext } from "../../api/read-context.ts";
import type { Results } from "../../api/results.ts";
import type { Format, Interpretation } from "../../api/tool.ts";
import { createHandlerFinding } from "../hooks/handler.ts";
import { type HookSchema, readHooks } from "../hooks/hook-table.ts";
import { readSwitch } from "../hooks/switches.ts";
import type { FileKind } from "../plugins/plugin.ts";
import { readServers } from "../servers/servers.ts";
import { withEffect } from "./effects.ts";
import { readAllowedTools } from "./permission-rules.ts";

const INLINE_SHELL = "inlineShell";
const SERVER_KEYS = ["mcpServers", "mcp-servers"];

/** A Markdown format that parses only these keys of the front matter, because the rest is often not valid YAML. */
export function markdownFormat(keys: readonly string[]): Format {
  return {
    read: (bytes) =>
      decodeAllWays(bytes).map((raw): Interpretation => {
        const text = raw.includes("\r") ? raw.replaceAll("\r\n", "\n").replaceAll("\r", "\n") : raw;
        const { value, problems, unread } = parseMarkdown(text, keys);
        if (problems.some(({ fatal }) => fatal)) {
          return { text, value, problems };
        }
        return { text, value, problems, partialDamage: { text: unread, unaffectedEvents: [INLINE_SHELL] } };
      }),
  };
}

export const MARKDOWN_FILE = markdownFormat(["hooks", ...SERVER_KEYS, "permissionMode", "shell"]);

export const FRONT_MATTER_DESCRIPTION =
  "hooks, MCP servers, `permissionMode: bypassPermissions` and `allowed-tools` that cover a whole shell or interpreter in front matter";

/** Reads the hooks and MCP servers in the front matter, and the settings there that skip permission prompts. */
export function* readFrontMatter(markdown: SettingsFile, schema: HookSchema): Results {
  yield* readAllowedTools(markdown);
  const root = markdown.root.table("frontMatter");
  if (!root?.size) return;
  const file = { ...markdown, root };
  yield* readHooks(file, schema);
  for (const key of SERVER_KEYS) {
    const found = lookUp(root, [key]);
    // A string is only the name of a server that is defined, and read, elsewhere.
    for (const value of toList(found?.value))
      if (typeof value !== "string") yield* readServers(file, { value, offset: found?.offset ?? 0 });
  }
  yield* withEffect(
    "prompts-off",
    readSwitch(file, "permissionMode", (mode) => mode === "bypassPermissions"),
  );
}

/** Reads the shell commands embedded in the body. The Markdown parser lists them under the top-level key `shell`. */
export function* readInlineShell(file: SettingsFile): Results {
  const shell = file.root.table("frontMatter")?.string("shell");
  for (const inline of toList(file.root.get("shell"))) {
    if (!(inline instanceof Table)) continue;
    const command = shell ? inline.copy().set("shell", shell) : inline;
    yield createHandlerFinding(file, { when: "event", event: INLINE_SHELL, type: "command" }, command);
  }
}

/** Creates a reader for a skill's front matter and inline shell. The tool sets `folderVariable` to the skill's folder. */
export function createSkillReader(schema: HookSchema, folderVariable: string): (file: SettingsFile) => Results {
  return function* (markdown) {
    const variables = { ...markdown.context.variables, [folderVariable]: dirname(markdown.path) };
    const file = withContext(markdown, { variables });
    yield* readFrontMatter(file, schema);
    yield* readInlineShell(file);
  };
}

/** Declares the subagents that match `pattern` in an `agents` folder. Only their front matter is read. */
export function defineAgentFiles(schema: HookSchema, pattern: string): FileKind {
  return {
    key: "agents",
    pattern,
    format: MARKDOWN_FILE,
    description: `${FRONT_MATTER_DESCRIPTION}, but no prose`,
    read: (file) => readFrontMatter(file, schema),
  };
}
