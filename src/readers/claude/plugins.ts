// The layout of a Claude Code plugin, including the parts that other tools' plugins do not have.

import { extension } from "../../machine/paths.ts";
import { Table, toStringList } from "../../parsers/common/value.ts";
import { createChildContext, type SettingsFile } from "../api/read-context.ts";
import { type Results, requestFiles } from "../api/results.ts";
import { JSON_FILE } from "../shared/formats/formats.ts";
import { ANY_CODE_FILE, readExecutableOnPath } from "../shared/hooks/code-files.ts";
import { type PluginLayout, resolvePluginPath } from "../shared/plugins/plugin.ts";
import { MARKDOWN_FILE } from "../shared/settings/front-matter.ts";
import { readModules } from "./mods.ts";
import { HOOKS, readSettings } from "./settings.ts";
import { MARKDOWN_KINDS, type MarkdownKind, readSkill } from "./skills.ts";

export const MANIFEST_PATH = ".claude-plugin/plugin.json";

export const CATALOGUE_PATH = ".claude-plugin/marketplace.json";

export const PLUGIN_LAYOUT: PluginLayout = {
  manifests: [MANIFEST_PATH],
  hooks: HOOKS,
  mcpFiles: [".mcp.json"],

  startsInProject: true,
  readHookFileExtras: readModules,
  *readExtras(context, root, manifests) {
    yield requestFiles(context, root, "settings.json", JSON_FILE, readSettings);
    yield requestFiles(context, root, "SKILL.md", MARKDOWN_FILE, readSkill);
    yield requestFiles(context, root, "bin/*", ANY_CODE_FILE, readExecutableOnPath);
    for (const kind of MARKDOWN_KINDS) {
      yield requestFiles(context, root, `${kind.key}/${kind.pattern}`, MARKDOWN_FILE, kind.read);
      for (const manifest of manifests) yield* readDeclaredMarkdown(manifest, root, kind);
    }
  },
};

/**
 * Reads the skills, subagents or commands that a manifest declares. The manifest lists files or folders. For commands
 * it may instead map each name to `{ source }` (a path) or `{ content }` (inline Markdown).
 */
function* readDeclaredMarkdown(manifest: SettingsFile, root: string, { key, pattern, read }: MarkdownKind): Results {
  const definitions = [...(manifest.root.table(key)?.values() ?? [])].filter((value) => value instanceof Table);
  for (const table of definitions) {
    const value = MARKDOWN_FILE.read(Buffer.from(table.string("content") ?? ""))[0]?.value;
    if (value instanceof Table) yield* read({ ...manifest, root: value, lineAt: () => manifest.lineAt(table.offset) });
  }
  const paths = [
    ...toStringList(manifest.root.get(key)),
    ...definitions.flatMap((table) => toStringList(table.get("source"))),
  ];
  for (const rawPath of new Set(paths)) {
    const path = resolvePluginPath(manifest.context, root, rawPath);
    for (const innerPattern of extension(path) === "md" ? [""] : key === "skills" ? ["SKILL.md", pattern] : [pattern])
      yield { ...requestFiles(createChildContext(manifest), path, innerPattern, MARKDOWN_FILE, read), namedIn: root };
  }
}
