// systemd's user manager, which runs a Linux user's services. This file makes the findings: one for each command, for
// each file that has only settings, and for each link that enables a unit. units.ts puts a unit together from its
// files, and commands.ts works out what a command runs.
import type { Run } from "../../analysis/base/trace.ts";
import { LimitReached } from "../../machine/errors.ts";
import { splitGlobPrefix } from "../../machine/globs.ts";
import { isFailure, MIB } from "../../machine/machine.ts";
import { basename, escapeRegExp, extension, isAbsolute, join } from "../../machine/paths.ts";
import { decodeAllWays } from "../../parsers/common/decode.ts";
import { Table } from "../../parsers/common/value.ts";
import { parseUnitFile, type Setting } from "../../parsers/unit-file.ts";
import {
  fileLocations,
  folderLocations,
  homeRoot,
  type RootedPath,
  rootedPaths,
  xdgConfigRoot,
} from "../api/locations.ts";
import { type ReadContext, type SettingsFile, toSourceName } from "../api/read-context.ts";
import { type Results, requestOnce, requestReferencedFiles } from "../api/results.ts";
import type { Format, Tool } from "../api/tool.ts";
import { dotenvLocations, readSharedDotenv, SHARED_DOTENV_FILE } from "../shared/env/env.ts";
import { createRuns, withEnv } from "../shared/hooks/handler-commands.ts";
import { addSetting, createLoginFinding, inUserSession } from "../shared/hooks/login-items.ts";
import { anchoredRegExp } from "../shared/values/anchored-regexp.ts";
import { buildEnvironment, createUnitRuns, ENVIRONMENT_KEY, isCommand, listVariables } from "./commands.ts";
import { combineUnitFiles, expandSpecifiers, type Unit, type UnitFile } from "./units.ts";

const UNIT_TYPES = "service socket timer path target mount automount swap slice scope device".split(" ");
/** Podman's generator turns files of these types into services. */
const QUADLET_TYPES = "container pod kube network volume image build artifact".split(" ");

const UNIT_FILE: Format = {
  read: (bytes) => decodeAllWays(bytes).map((text) => ({ text, ...parseUnitFile(text) })),
  shouldOpen: (path) => [...UNIT_TYPES, ...QUADLET_TYPES, "conf"].includes(extension(path)),
};

/** The settings that only describe, log, order or limit what runs. */
const COSMETIC_KEY = anchoredRegExp([
  "Description|Documentation|X-.*|Standard(?:Output|Error)|Syslog\\w+|Log\\w+|After|Before",
  "\\w*Timeout\\w*|Restart(?:Sec|Steps|MaxDelaySec)|StartLimit(?:Interval\\w*|Burst)|(?:Accuracy|RandomizedDelay|Watchdog)Sec",
  "Nice|Slice|Limit[A-Z]+|(?:Memory|CPU|IO|Tasks|OOM)(?!DenyWriteExecute)[A-Z]\\w*",
]);
/** Common settings that confine a unit or tune its life cycle. They are hashed, but would only crowd an alarm. */
const ROUTINE_KEY = anchoredRegExp([
  "Type|BusName|PartOf|Conflicts|Requisite|DefaultDependencies|RefuseManual\\w+|StopWhenUnneeded|RemainAfterExit|Kill\\w+",
  "\\w+Mode|\\w+ExitStatus|(?:Protect|Restrict|Private|SystemCall)\\w+|NoNewPrivileges|LockPersonality|MemoryDenyWriteExecute",
]);
const CREDENTIAL_KEY = /^SetCredential/;
/** Each command is followed with all the files of each of its units. This limits their total size for one file. */
const MAX_FOLLOWED_BYTES = MIB;

/** Returns the settings other than commands that decide what runs. Variables and credentials go into `env`. */
function selectSettings(settings: readonly Setting[]): Table {
  const [selected, env] = [new Table(), new Table()];
  for (const [name, value] of listVariables(settings)) addSetting(env, name, value);
  for (const setting of settings) {
    const { section, key, value } = setting;
    if (section.startsWith("X-") || COSMETIC_KEY.test(key) || isCommand(setting)) continue;
    if (CREDENTIAL_KEY.test(key)) addSetting(env, key, value);
    else if (!ENVIRONMENT_KEY.test(key) || value === "") addSetting(selected, key, value);
  }
  return env.size > 0 ? selected.set("env", env) : selected;
}

/** A file without a command, such as a timer or a drop-in that sets a variable, is one entry. */
function createSettingsFinding(file: SettingsFile, name: string, settings: Table, runs: () => Run[]): Results {
  const type = ["timer", "socket", "path"].find((activator) => name.endsWith(`.${activator}`));
  const target = settings.string("Unit") ?? settings.string("Service") ?? name.replace(/\w+$/, "service");
  const names = [...settings].flatMap(([key, value]) =>
    key === "env" && value instanceof Table ? [...value.keys()] : key,
  );
  const text = type ? `starts ${target}` : `sets ${names.join(", ")}`;
  const item = { offset: 0, event: type ?? "unit", text, shown: new Table(), settings, runs };
  return settings.size > 0 ? [{ ...createLoginFinding(file, item), type: "unit" }] : [];
}

/** Requests the unit's environment files. Besides the usual variables, those that its commands use are listed. */
function* readEnvironmentFiles(file: SettingsFile, settings: readonly Setting[], unit: Unit): Results {
  const values = settings.flatMap(({ key, value }) => (key === "EnvironmentFile" ? value.replace(/^-/, "") : []));
  if (values.length === 0) return;
  const names = unit.settings.filter(isCommand).flatMap(({ value }) => value.match(/(?<=\$\{?)\w+/g) ?? []);
  const used = anchoredRegExp(names.map(escapeRegExp), "i");
  for (const value of values) {
    const path = expandSpecifiers(file.context.machine, unit, value).replace(/\$\{\w+\}/g, "*");
    if (!isAbsolute(path)) continue;
    const [base, pattern] = splitGlobPrefix(path.replace(/\*+/g, "*"));
    yield* requestOnce(file.context, [path, used.source], () => [
      requestReferencedFiles(file, base, pattern, SHARED_DOTENV_FILE, (envFile) => readSharedDotenv(envFile, used)),
    ]);
  }
}

/** The file's other settings belong to its main command, so that a change to one of them is one change. */
function* readUnitFile({ file: unitFile, name, settings, units: allUnits }: UnitFile): Results {
  const file = inUserSession(unitFile);
  const commands = settings.filter(isCommand);
  const main = commands.find(({ key }) => key === "ExecStart") ?? commands[0];
  const envFileCount = settings.filter(({ key }) => key === "EnvironmentFile").length;
  const size = allUnits.reduce((sum, unit) => sum + unit.size, 0) * (1 + commands.length + envFileCount);
  const isTooLarge = allUnits.length === 0 || size > MAX_FOLLOWED_BYTES;
  const units = isTooLarge ? [{ name, path: file.path, settings: [], size: 0 }] : allUnits;
  const notFollowedReason = isTooLarge
    ? "its unit has too many commands or drop-ins to follow them together"
    : undefined;
  const selected = selectSettings(settings);
  for (const command of commands) {
    const { key: event, value: text, offset } = command;
    const finding = createLoginFinding(file, {
      offset,
      event,
      text,
      // Wrapping a command changes only the spaces between its words.
      shown: Table.of({ command: /["']/.test(text) ? text : text.replace(/\s+/g, " ") }),
      settings: command === main ? selected : undefined,
      runs: () => units.flatMap((unit) => createUnitRuns(file.context, text, unit)),
    });
    const when = /^Exec(?:Stop|Reload)/.test(event) ? "event" : "start";
    yield {
      ...finding,
      when,
      otherFields: finding.otherFields?.without((key) => ROUTINE_KEY.test(key)),
      notFollowedReason,
    };
  }
  // The variables may load code into a command that is defined outside the home folder.
  const listVariableRuns = (unit: Unit): Run[] =>
    withEnv(createRuns(file.context, []), buildEnvironment(file.context, settings, unit));
  if (!main) yield* createSettingsFinding(file, name, selected, () => units.flatMap(listVariableRuns));
  for (const unit of units) yield* readEnvironmentFiles(file, settings, unit);
}

/** systemd goes by a link's name alone, so the link is not opened, and counts even if it leads nowhere. */
function readDependencyFolder(context: ReadContext, folder: string): Results {
  const names = context.machine.files.list(folder) ?? [];
  if (isFailure(names)) throw new LimitReached(folder, names.cause);
  return names
    .filter((name) => UNIT_TYPES.includes(extension(name)))
    .map((name) => {
      const path = join(folder, name);
      const link: SettingsFile = {
        ...{ context, path, source: toSourceName(context.machine, path), lineAt: () => 1 },
        ...{ root: new Table(), interpretationIndex: 0, pass: 0, content: { bytes: Buffer.alloc(0) } },
      };
      const text = `${basename(folder).replace(/\.\w+$/, "")} starts ${name}`;
      return { ...createLoginFinding(link, { offset: 0, event: "enabled", text, shown: new Table() }), type: "unit" };
    });
}

const CONFIG = xdgConfigRoot("systemd");
const UNIT_FOLDERS = [
  ...["user", "user.control", "user.attached"].map((name) => xdgConfigRoot(`systemd/${name}`)),
  homeRoot(".local/share/systemd/user", "XDG_DATA_HOME", "systemd/user"),
];

function inUnitFolders(...paths: string[]): RootedPath[] {
  return UNIT_FOLDERS.flatMap((root) => rootedPaths(root, ...paths));
}

export const tool: Tool = {
  name: "systemd",
  title: "systemd user units",
  docs: "https://www.freedesktop.org/software/systemd/man/latest/systemd.unit.html",
  ignores:
    "Descriptions, documentation, logging, ordering, timeouts and resource limits; an environment file's variables " +
    "that no command uses and that load no code; and the units and generators outside the home folder.",
  locations: [
    ...fileLocations(
      [
        ...inUnitFolders("*", "*.d/*.conf"),
        ...rootedPaths(CONFIG, "user.conf", "user.conf.d/*.conf"),
        [xdgConfigRoot("containers/systemd"), "**/*"],
      ],
      UNIT_FILE,
      "the `Exec` commands of units, their drop-ins and Podman's Quadlet files; timers, sockets and paths; variables " +
        "and environment files; and the other settings that decide what runs",
    ),
    ...folderLocations(
      inUnitFolders("*.wants", "*.requires", "*.upholds"),
      "the names of the units that are enabled",
      readDependencyFolder,
    ),
    ...dotenvLocations([[xdgConfigRoot("environment.d"), "*.conf"]]),
  ],
  *combine(files, { machine }) {
    for (const unitFile of combineUnitFiles(machine, files))
      yield { kind: "part", file: unitFile.file, read: () => readUnitFile(unitFile) };
  },
  variables: { redirecting: /^SYSTEMD_(?:UNIT|(?:ENVIRONMENT_)?GENERATOR)_PATH$/ },
  eventDescriptions: {
    ExecCondition: "before systemd starts the unit, to decide whether to",
    ExecStartPre: "just before systemd starts the unit",
    ExecStart: "when systemd starts the unit: as you log in if it is enabled, or from a timer or another unit",
    ExecStartPost: "just after systemd has started the unit",
    ExecReload: "when systemd reloads the unit",
    ExecReloadPost: "just after systemd has reloaded the unit",
    ExecStopPre: "just before systemd stops the unit",
    ExecStop: "when systemd stops the unit",
    ExecStopPost: "after the unit has stopped",
    timer: "on its schedule, while the timer is active",
    socket: "when something connects, while the socket is active",
    path: "when the path that it watches appears or changes",
    unit: "it has no command, and changes when or how systemd runs a unit",
    enabled: "it makes systemd start one unit whenever it starts the other",
  },
};
