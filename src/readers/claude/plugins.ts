// Claude Code's plugins: which are installed, and what they hold beyond the parts that every tool's have.
import { listOf, lookUp, stringsOf, Table } from "../../formats/value.ts";
import { basename, extension, join, resolveOn } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { JSON_FILE } from "../kit/formats.ts";
import { MARKDOWN_FILE } from "../kit/front-matter.ts";
import { readMembers, unknownShape } from "../kit/handler.ts";
import { type PluginRules, pathInPlugin, readPlugin } from "../kit/plugin.ts";
import { eachFile, type Result, type Results } from "../kit/results.ts";
import { onwardFrom, type Plugin, type SettingsFile, type Site } from "../kit/site.ts";
import { HOOKS, readSettings } from "./index.ts";
import { readModules } from "./mods.ts";
import { MARKDOWN_KINDS, type MarkdownKind, readSkill } from "./skills.ts";

export const MANIFEST = ".claude-plugin/plugin.json";

export const PLUGINS: PluginRules = {
  manifests: [MANIFEST],
  hooks: HOOKS,
  mcpFiles: [".mcp.json"],
  keepsDefaults: true,
  startsInProject: true,
  besideHooks: readModules,
  *more(site, root, manifests) {
    yield eachFile(site, root, "settings.json", JSON_FILE, readSettings);
    yield eachFile(site, root, "SKILL.md", MARKDOWN_FILE, readSkill);
    for (const kind of MARKDOWN_KINDS) {
      yield eachFile(site, root, `${kind.key}/${kind.pattern}`, MARKDOWN_FILE, kind.read);
      for (const manifest of manifests) yield* readDeclaredMarkdown(manifest, root, kind);
    }
  },
};

/** The manifest names files or folders; for commands it may be a table of `{ source }` or `{ content }`. */
function* readDeclaredMarkdown(manifest: SettingsFile, root: string, { key, pattern, read }: MarkdownKind): Results {
  const named = [...(manifest.root.table(key)?.values() ?? [])].filter((value) => value instanceof Table);
  for (const table of named) {
    const value = MARKDOWN_FILE.read(Buffer.from(table.string("content") ?? ""))[0]?.value;
    if (value instanceof Table) yield* read({ ...manifest, root: value, lineAt: () => manifest.lineAt(table.offset) });
  }
  const paths = [...stringsOf(manifest.root.get(key)), ...named.flatMap((table) => stringsOf(table.get("source")))];
  for (const written of new Set(paths)) {
    const path = pathInPlugin(manifest.site, root, written);
    for (const inner of extension(path) === "md" ? [""] : key === "skills" ? ["SKILL.md", pattern] : [pattern])
      yield { ...eachFile(onwardFrom(manifest), path, inner, MARKDOWN_FILE, read), namedIn: root };
  }
}

/** Version 1 has one install for each `name@marketplace`, and version 2 a list. Other cached versions do not load. */
export function* readInstalled(file: SettingsFile): Results {
  const site = onwardFrom(file);
  const folder = join(site.base, "plugins");
  const heading = { when: "start", event: "plugins" } as const;
  const byMarket = new Map<string, (Plugin & { name: string })[]>();
  yield* readMembers(file, heading, lookUp(file.root, ["plugins"]), function* (id, found) {
    const [name = "", market = ""] = id.split(/@(?=[^@]*$)/);
    const installed = memo(byMarket, market, () => []);
    const roots = new Set<string>();
    for (const install of listOf(found.value)) {
      const path = install instanceof Table ? install.string("installPath") : undefined;
      if (path) roots.add(resolveOn(site.machine, folder, path));
      else yield* unknownShape(file, { ...heading, name: id }, { ...found, value: install });
    }
    for (const root of roots) installed.push({ name, root, label: `claude-plugin:${id}` });
  });
  if (byMarket.size === 0) return;
  function* read([known]: SettingsFile[]): Results {
    for (const [market, installed] of byMarket) {
      const written = known?.root.table(market)?.string("installLocation") ?? `marketplaces/${basename(market)}`;
      yield withCatalogue(site, resolveOn(site.machine, folder, written), function* (listings) {
        for (const plugin of installed) yield* readPlugin(site, plugin, PLUGINS, listings.get(plugin.name));
      });
    }
  }
  yield { kind: "files", site, base: folder, pattern: "known_marketplaces.json", format: JSON_FILE, read };
}

/** Gives `then` the entries, by name, of the marketplace that is in this folder or is this file. */
function withCatalogue(site: Site, base: string, then: (listings: Map<string, SettingsFile[]>) => Results): Result {
  const read = (files: SettingsFile[]): Results => {
    const listings = new Map<string, SettingsFile[]>();
    for (const file of files) {
      for (const root of listOf(file.root.get("plugins")))
        if (root instanceof Table) memo(listings, root.string("name") ?? "", () => []).push({ ...file, root });
    }
    return then(listings);
  };
  const pattern = site.machine.files.kind(base) === "file" ? "" : ".claude-plugin/marketplace.json";
  return { kind: "files", site, base, pattern, format: JSON_FILE, read };
}
