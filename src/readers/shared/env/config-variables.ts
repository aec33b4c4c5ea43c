// The variables that name a config file, which in turn can name a program. `AWS_CONFIG_FILE=aws.ini` makes any AWS
// client run the `credential_process` in that file. To add such a variable, add a row to `CONFIG_VARIABLES`.
//
// These files often hold keys and tokens, so only their commands become findings. The variable is no entry by itself,
// because pointing it at another key file is routine.
import { dirname, isAbsolute, join } from "../../../machine/paths.ts";
import { lookUp, Table, toList, toStringList, type Value } from "../../../parsers/common/value.ts";
import { type ReadContext, type SettingsFile, withContext } from "../../api/read-context.ts";
import { type Results, requestReferencedFiles } from "../../api/results.ts";
import type { Format } from "../../api/tool.ts";
import { commandKeysFormat } from "../formats/command-keys.ts";
import { partialJsonFormat, TEXT_FILE, TOML_FILE } from "../formats/formats.ts";
import { INI_FILE } from "../formats/ini.ts";
import { YAML_FILE } from "../formats/yaml.ts";
import { readProgramSetting } from "../hooks/code-files.ts";
import { readCommand, readHelperCommands, readMembers } from "../hooks/handler.ts";
import { urlWithoutCredentials, withoutCredentials } from "../values/credentials.ts";
import { REGISTRY_VARIABLES } from "../values/redirects.ts";
import { createEnvFinding } from "./env-finding.ts";
import { isHarmlessValue, LOADER_VARIABLES } from "./loader-variables.ts";
import { readNamedPath, requestNamedFiles } from "./named-paths.ts";

interface ConfigFile {
  format: Format;
  read(file: SettingsFile): Results;
}

interface ConfigVariable {
  /** Matches the variables' names in upper case. */
  names: RegExp;
  /** For a variable that names a folder: the files' names within it. */
  fileNames?: readonly string[];
  /** True if the value is a list of files, with the same separator as PATH. */
  isList?: boolean;
  /** `git` stands for whatever git's own reader finds at the locations that the variable moves. */
  file: ConfigFile | "git";
}

/** A variable may also name a pipe, or nothing at all, so only regular files are opened. */
function defineConfigFile(format: Format, read: ConfigFile["read"]): ConfigFile {
  return { format: { ...format, shouldOpen: (path, { files }) => files.kind(path) === "file" }, read };
}

/** An INI file in which these keys hold commands. Each is named after its section. */
function defineIniFile(...keys: string[]): ConfigFile {
  return defineConfigFile(commandKeysFormat(keys), function* (file) {
    for (const [event, settings] of file.root)
      for (const setting of toList(settings))
        if (setting instanceof Table) {
          const found = { value: setting.get("command") ?? null, offset: setting.offset };
          yield* readCommand(file, { when: "auto", event, name: setting.string("section") }, found);
        }
  });
}

/** A file of command-line options, in which these options are followed by the path of a program. */
function defineOptionsFile(...options: string[]): ConfigFile {
  const pattern = new RegExp(`^[ \\t]*(${options.join("|")})(?:=|\\s+(?:#.*\\s+)*)(.*)`, "gm");
  return defineConfigFile(TEXT_FILE, function* (file) {
    for (const { 1: event = "", 2: path = "", index } of (file.root.string("text") ?? "").matchAll(pattern))
      yield* readProgramSetting(file, event, { value: path.trim(), offset: index });
  });
}

function listTables(value: Value | undefined): Table[] {
  return toList(value).filter((item) => item instanceof Table);
}

/** Converts a kubeconfig's `exec` to a handler. Its `env` is a list of `{ name, value }`. */
function toExecHandler(exec: Table): Table {
  const handler = exec.without((key) => key !== "command").set("args", toList(exec.get("args")));
  const env = new Table(
    listTables(exec.get("env")).map((item) => [item.string("name") ?? "", item.get("value") ?? ""]),
  );
  return withoutCredentials(env.size > 0 ? handler.set("env", env) : handler);
}

/** A relative command is resolved against the file's folder. */
function* readKubeconfig(config: SettingsFile): Results {
  const file = withContext(config, { cwds: [dirname(config.path), "."] });
  for (const item of listTables(file.root.get("users"))) {
    const read = (event: string, value: Value): Results =>
      readCommand(file, { when: "auto", event, name: item.string("name") }, { value, offset: item.offset });
    const exec = item.table("user")?.table("exec");
    if (exec) yield* read("users.exec", toExecHandler(exec));
    const provider = item.table("user")?.table("auth-provider")?.table("config");
    const words = ["cmd-path", "cmd-args"].flatMap((key) => toStringList(provider?.get(key)));
    yield* read("users.auth-provider", words.join(" "));
  }
}

function* readCargoConfig(file: SettingsFile): Results {
  yield* readHelperCommands(file, ["build.rustc", "build.rustc-wrapper", "build.rustc-workspace-wrapper"]);
  for (const name of file.root.table("target")?.keys() ?? [])
    for (const key of ["runner", "linker"])
      yield* readCommand(
        file,
        { when: "auto", event: `target.${key}`, name },
        lookUp(file.root, ["target", name, key]),
      );
}

/** An alias that starts with `!` is a shell command. */
function* readGhConfig(file: SettingsFile): Results {
  yield* readHelperCommands(file, ["pager", "editor", "browser"]);
  const header = { when: "auto", event: "aliases" } as const;
  yield* readMembers(file, header, lookUp(file.root, [header.event]), (name, { value, offset }) =>
    typeof value === "string" && value.startsWith("!")
      ? readCommand(file, { ...header, name }, { value: value.slice(1), offset })
      : [],
  );
}

/** npm treats each setting as a variable: `script-shell` is the same as `npm_config_script_shell`. */
function* readNpmConfig(file: SettingsFile): Results {
  for (const [key, values] of file.root) {
    const [name, offset] = [`npm_config_${key.replaceAll("-", "_")}`, file.root.getKeyOffset(key)];
    for (const text of toStringList(values))
      if (REGISTRY_VARIABLES.test(name))
        yield createEnvFinding(file, "env", name, { value: urlWithoutCredentials(text), offset });
      else if (LOADER_VARIABLES.test(name) && !isHarmlessValue(name.toUpperCase(), text))
        yield createEnvFinding(file, "env", name, { value: text, offset });
  }
}

const AWS_FILE = defineIniFile("credential_process");
const GOOGLE_KEYS = ["", "source_credentials."].map((prefix) => `${prefix}credential_source.executable.command`);
const GOOGLE_JSON = partialJsonFormat(...GOOGLE_KEYS);
/** The file may be a PKCS #12 key, encrypted or a placeholder. Errors count only if its text could name a command. */
const GOOGLE_FILE: Format = {
  ...GOOGLE_JSON,
  read: (bytes) =>
    GOOGLE_JSON.read(bytes).map((parsed) =>
      /executable|\\u00/i.test(parsed.text) ? parsed : { text: parsed.text, value: new Table(), problems: [] },
    ),
};

const CONFIG_VARIABLES: readonly ConfigVariable[] = [
  { names: /^AWS_(?:CONFIG|SHARED_CREDENTIALS)_FILE$/, file: AWS_FILE },
  {
    names: /^(?:GOOGLE_APPLICATION_CREDENTIALS|CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE)$/,
    file: defineConfigFile(GOOGLE_FILE, (file) => readHelperCommands(file, GOOGLE_KEYS)),
  },
  { names: /^KUBECONFIG$/, isList: true, file: defineConfigFile(YAML_FILE, readKubeconfig) },
  { names: /^RIPGREP_CONFIG_PATH$/, file: defineOptionsFile("--pre", "--hostname-bin") },
  { names: /^NPM_CONFIG_(?:USER|GLOBAL)CONFIG$/, file: defineConfigFile(INI_FILE, readNpmConfig) },
  { names: /^(?:GIT_CONFIG_(?:GLOBAL|SYSTEM)|GIT_TEMPLATE_DIR|XDG_CONFIG_HOME)$/, file: "git" },
  { names: /^GH_CONFIG_DIR$/, fileNames: ["config.yml"], file: defineConfigFile(YAML_FILE, readGhConfig) },
  { names: /^CARGO_HOME$/, fileNames: ["config", "config.toml"], file: defineConfigFile(TOML_FILE, readCargoConfig) },
  { names: /^WGETRC$/, file: defineIniFile("use_askpass", "use-askpass", "useaskpass") },
  { names: /^OPENSSL_CONF$/, file: defineIniFile("dynamic_path", "module") },
];

function readConfigFile(file: SettingsFile, variable: string, row: ConfigVariable, rawPath: string): Results {
  const config = row.file;
  if (config !== "git") {
    const paths = row.fileNames?.map((name) => join(rawPath, name)) ?? [rawPath];
    return paths.flatMap((path) => [...requestNamedFiles(file, path, config.format, config.read)]);
  }
  const tool = file.context.tools.find(({ name }) => name === config);
  const move = (context: ReadContext, folder: string): Results =>
    tool ? [{ kind: "moved", context: { ...context, tool }, variable, folder }] : [];
  return readNamedPath(file, rawPath, move);
}

function listFromWorkingFolders({ context: { cwds } }: SettingsFile, rawPath: string): string[] {
  return !cwds || isAbsolute(rawPath) || /^[~$]/.test(rawPath) ? [rawPath] : cwds.map((cwd) => join(cwd, rawPath));
}

/** Reads the config files that the variables of an `env` table name. */
export function* readConfigVariables(file: SettingsFile, env: Table | undefined): Results {
  const separator = file.context.machine.platform === "win32" ? ";" : /:(?![^${}]{0,200}\})/;
  for (const [name, value] of env ?? []) {
    const variable = name.toUpperCase();
    const row = CONFIG_VARIABLES.find(({ names }) => names.test(variable));
    if (!row) continue;
    const rawPaths = toStringList(value).flatMap((text) => (row.isList ? text.split(separator) : text));
    for (const rawPath of new Set(rawPaths.filter(Boolean).flatMap((path) => listFromWorkingFolders(file, path))))
      yield* readConfigFile(file, variable, row, rawPath);
  }
}

/** Reads AWS's files in the home folder, for a settings file that makes its agent log in to AWS. */
export function readDefaultAwsFiles(file: SettingsFile): Results {
  return [".aws/config", ".aws/credentials"].map((name) =>
    requestReferencedFiles(file, join(file.context.machine.home, name), "", AWS_FILE.format, AWS_FILE.read),
  );
}
