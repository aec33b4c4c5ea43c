// Reads the servers in Zed's settings: MCP servers, language servers, debug adapters and external agents.
import { isEmpty, lookUp, Table, toList } from "../../parsers/common/value.ts";
import { mapFindings, withExtraRuns } from "../api/map-findings.ts";
import type { SettingsFile } from "../api/read-context.ts";
import type { Results } from "../api/results.ts";
import { readEnv } from "../shared/env/env.ts";
import { createHandlerFinding, type FindingHeader, readCommand } from "../shared/hooks/handler.ts";
import { createRuns, hasRunnableKey } from "../shared/hooks/handler-commands.ts";
import { readNormalizedServers } from "../shared/servers/servers.ts";
import { listNestedValues, matchKeyPattern, pickKeys, renameKeys } from "../shared/settings/key-patterns.ts";
import { withoutCredentials } from "../shared/values/credentials.ts";

/** Each language server defines its own options. These are the usual names of options that select code to run. */
const PROGRAM_OPTION =
  /(?:command|cmd|executable|interpreter|\.runtime|tsdk|procMacro\.server|(?:python|node|executable|binary|server|interpreter|shellcheck|shfmt)[._]?path)$/i;
const CARGO_CHECKS = ["check", "clippy"];

/**
 * Normalizes an MCP server so that Zed's own migrations raise no alarm. They flatten the older
 * `command: { path, args, env }`, and add or remove `source`.
 */
function normalizeContextServer(rawServer: Table): Table {
  const server = rawServer.without((key) => key === "source");
  const settings = server.table("settings");
  if (settings) server.set("settings", withoutCredentials(settings));
  const legacyCommand = server.table("command");
  if (!legacyCommand) return server;
  server.delete("command");
  for (const [key, value] of renameKeys(legacyCommand, { path: "command" }))
    server.set(server.has(key) ? `command.${key}` : key, value);
  return server;
}

function readContextServers(file: SettingsFile): Results {
  return mapFindings(
    readNormalizedServers(file, lookUp(file.root, ["context_servers"]), normalizeContextServer),
    (finding) =>
      finding.type === "unknown" || hasRunnableKey(finding.fields)
        ? finding
        : { ...finding, text: "the server of an extension" },
  );
}

/** If only arguments or variables are set, Zed finds the program itself, so the server's name is shown in its place. */
function* readPrograms(
  file: SettingsFile,
  pattern: string,
  header: FindingHeader,
  programKey: string,
  argsKey = "args",
): Results {
  for (const { name = "", value } of matchKeyPattern(file.root, pattern)) {
    if (!(value instanceof Table)) continue;
    const configured = pickKeys(value, programKey, argsKey, "env").without((key) => isEmpty(value.get(key)));
    if (configured.size === 0) continue;
    const fields = Table.of({
      command: configured.get(programKey) ?? name,
      args: configured.get(argsKey) ?? [],
      env: configured.get("env"),
    });
    const finding = { ...createHandlerFinding(file, { ...header, name }, fields), offset: value.offset };
    yield configured.has(programKey) ? finding : { ...finding, facts: ["the editor finds the program itself"] };
  }
}

function* readOptions(file: SettingsFile, pattern: string): Results {
  for (const { event, name: server, value: options } of matchKeyPattern(file.root, pattern)) {
    for (const leaf of options instanceof Table ? listNestedValues(options, `${server}.`) : []) {
      const { key: name, value } = leaf;
      if (name.endsWith(".extraEnv")) yield* readEnv(file, `lsp.${name}`, leaf, true);
      const isWords = toList(value).every((word) => typeof word === "string");
      if (isWords && PROGRAM_OPTION.test(name) && !CARGO_CHECKS.some((check) => check === value))
        yield* mapFindings(readCommand(file, { when: "auto", event, name }, leaf), (finding) =>
          name.endsWith("tsdk")
            ? withExtraRuns(finding, () => createRuns(file.context, ["node", `${value}/tsserver.js`]))
            : finding,
        );
    }
  }
}

export function* readZedServers(file: SettingsFile): Results {
  yield* readContextServers(file);
  yield* readPrograms(file, "lsp.*.binary", { when: "start", event: "lspServer", type: "lsp" }, "path", "arguments");
  yield* readPrograms(file, "dap.*", { when: "event", event: "dap", type: "command" }, "binary");
  yield* readPrograms(file, "agent_servers.*", { when: "auto", event: "agentServer", type: "command" }, "command");
  yield* readOptions(file, "lsp.*.initialization_options");
  yield* readOptions(file, "lsp.*.settings");
}
