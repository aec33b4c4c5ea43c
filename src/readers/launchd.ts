// launchd, which starts a macOS user's agents. Each property list in ~/Library/LaunchAgents is one job.
//
// The parsed values are hashed, so converting a file between XML and binary is no change.

import { basename } from "../machine/paths.ts";
import { decodeAllWays } from "../parsers/common/decode.ts";
import { Table, toList } from "../parsers/common/value.ts";
import { isBinaryPlist, parseBinaryPlist } from "../parsers/plist/binary.ts";
import { parseXmlPlist } from "../parsers/plist/xml.ts";
import { fileLocations, homeRoot } from "./api/locations.ts";
import type { SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Format, Tool } from "./api/tool.ts";
import { createRuns, withEnv } from "./shared/hooks/handler-commands.ts";
import { createLoginFinding, inUserSession, quoteWord } from "./shared/hooks/login-items.ts";
import { formatCommandLine, valueToText } from "./shared/values/render.ts";

const PLIST_FILE: Format = {
  // macOS keeps a file's attributes in `._NAME` on some disks.
  shouldOpen: (path) => !basename(path).startsWith("._"),
  read: (bytes) =>
    isBinaryPlist(bytes)
      ? [{ text: "", ...parseBinaryPlist(bytes) }]
      : decodeAllWays(bytes).map((raw) => {
          const text = raw.replaceAll("\r\n", "\n");
          return { text, ...parseXmlPlist(text) };
        }),
};

const COMMAND_KEYS = ["Program", "ProgramArguments"];
const COSMETIC_KEY =
  /^(?:Label|Comment|(?:Service)?Description|AssociatedBundleIdentifiers|Standard(?:Out|Error)Path|Debug|Nice|ProcessType|LowPriority\w+|ThrottleInterval|(?:Exit)?TimeOut|(?:Soft|Hard)ResourceLimits)$/;
const FALSE_BY_DEFAULT = ["Disabled", "RunAtLoad", "KeepAlive"];
/** Matched in any case, so that the values stay hidden under a misspelt key too. */
const ENVIRONMENT_KEY = /^Env(?:ironment(?:Variables)?)?$/i;

/** Returns the keys that decide how and when the job runs, with its variables under `env`. */
function selectSettings(job: Table): Table {
  const settings = job.without(
    (key) =>
      COMMAND_KEYS.includes(key) ||
      COSMETIC_KEY.test(key) ||
      ENVIRONMENT_KEY.test(key) ||
      (FALSE_BY_DEFAULT.includes(key) && job.get(key) === false),
  );
  for (const [key, value] of job)
    if (key === "EnvironmentVariables") settings.set("env", value);
    else if (ENVIRONMENT_KEY.test(key)) settings.append("environment", value, 0);
  return settings;
}

function readJob(jobFile: SettingsFile): Results {
  const file = inUserSession(jobFile, "/");
  const { root: job, context } = file;
  // Installers leave an empty list behind when they retire a job.
  if (job.size === 0) return [];
  const [cwd, input] = [job.string("WorkingDirectory"), job.string("StandardInPath")];
  const [firstArgument = "", ...args] = toList(job.get("ProgramArguments")).map(valueToText);
  // With `Program`, the first argument is only the name that the process is given.
  const program = job.string("Program") ?? job.string("BundleProgram") ?? firstArgument;
  const argv = [program, ...args];
  const command = input === undefined ? argv : `${argv.map(quoteWord).join(" ")} < ${quoteWord(input)}`;
  return [
    createLoginFinding(file, {
      offset: job.getKeyOffset(job.has("Program") ? "Program" : "ProgramArguments"),
      event: "LaunchAgent",
      name: job.string("Label"),
      text: program === "" ? "a job that names no program" : formatCommandLine(program, args),
      isArgv: true,
      shown: Table.of({ command: program, args: [firstArgument, ...args] }),
      settings: selectSettings(job),
      runs: () => withEnv(createRuns(context, command, "posix", cwd), job.table("EnvironmentVariables")),
    }),
  ];
}

export const tool: Tool = {
  name: "launchd",
  title: "macOS launch agents",
  docs: "https://developer.apple.com/library/archive/documentation/MacOSX/Conceptual/BPSystemStartup/Chapters/CreatingLaunchdJobs.html",
  noun: "job",
  ignores:
    "Descriptions, log paths, priorities, timeouts and resource limits, and the agents and daemons in `/Library`.",
  locations: fileLocations(
    [[homeRoot("Library/LaunchAgents"), "*.plist"]],
    PLIST_FILE,
    "each job's program, arguments and variables, and the keys that decide when it starts, from XML and binary property lists",
    readJob,
  ),
  eventDescriptions: { LaunchAgent: "when launchd starts the job: as you log in, on a schedule or on demand" },
};
