// The user's Startup folder on Windows. Explorer opens every file in it at login: shortcuts, scripts and programs.
//
// A shortcut's line shows its target and arguments. If its other records name a different target, those follow as `[or:
// …]`.

import { basename, dirname, extension, join } from "../machine/paths.ts";
import { Table, toStringList } from "../parsers/common/value.ts";
import { parseShortcut } from "../parsers/shortcut.ts";
import { fileLocations, homeRoot } from "./api/locations.ts";
import { type SettingsFile, withContext } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Format, Root, Tool } from "./api/tool.ts";
import { INI_FILE } from "./shared/formats/ini.ts";
import { codeFileFormat, createCodeFinding } from "./shared/hooks/code-files.ts";
import { createRuns } from "./shared/hooks/handler-commands.ts";
import { AT_LOGIN, createLoginFinding, inUserSession } from "./shared/hooks/login-items.ts";
import { formatAlternatives, type LabelledText } from "./shared/values/render.ts";

const FOLDER = "Microsoft/Windows/Start Menu/Programs/Startup";
const STARTUP: Root = {
  ...homeRoot(`AppData/Roaming/${FOLDER}`),
  relocations: [{ variable: "APPDATA", append: FOLDER, platform: "win32" }],
};
const HEADER = { when: "start", event: "Startup" } as const;

const SHORTCUT_FILE: Format = { read: (bytes) => [{ text: "", ...parseShortcut(bytes) }] };
/** desktop.ini only gives the folder its name and icon. */
const OTHER_FILE = codeFileFormat(
  (path) => extension(path) !== "lnk" && basename(path).toLowerCase() !== "desktop.ini",
);

/** The places in which a shortcut names its target, in the order in which Windows tries them. */
const TARGET_KEYS = ["variablePath", "itemPath", "path", "relativePath"];
/** The usual values of the variables that name the user's folders, relative to the home folder. */
const USER_FOLDERS = Object.entries({
  APPDATA: "AppData/Roaming",
  LOCALAPPDATA: "AppData/Local",
  TEMP: "AppData/Local/Temp",
  TMP: "AppData/Local/Temp",
});

function inStartupFolder(file: SettingsFile): SettingsFile {
  const { home } = file.context.machine;
  const variables = Object.fromEntries(USER_FOLDERS.map(([name, path]) => [name, join(home, path)]));
  return withContext(inUserSession(file, dirname(file.path)), { variables });
}

function readShortcut(shortcutFile: SettingsFile): Results {
  const file = inStartupFolder(shortcutFile);
  const { root: shortcut, context } = file;
  // Windows falls back on the relative path only when the target has moved, and rewrites it when the shortcut has.
  const keys = TARGET_KEYS.filter((key) => shortcut.has(key)).filter((key, index) => key !== "relativePath" || !index);
  const targets = [...new Set(keys.flatMap((key) => toStringList(shortcut.get(key))))];
  const args = shortcut.string("arguments");
  const toCommand = (target: string): string =>
    `${/\s/.test(target) ? `"${target}"` : target}${args ? ` ${args}` : ""}`;
  const [first, ...others] = targets;
  const text = formatAlternatives(
    [["", toCommand(first ?? "(a target that is not a path)")]],
    others.map((target): LabelledText => ["or", target]),
  );
  const { home } = context.machine;
  const cwd = shortcut
    .string("cwd")
    ?.replace(/%(\w+)%/g, (_, name: string) => `\${${name.toUpperCase()}}`)
    .replace("${HOMEDRIVE}${HOMEPATH}", () => home)
    .replaceAll("\\", "/");
  const finding = createLoginFinding(file, {
    ...HEADER,
    offset: 0,
    text,
    shown: Table.of({ command: targets, args, items: shortcut.get("items") }),
    settings: shortcut.without((key) => key !== "cwd" && key !== "application"),
    runs: () => targets.flatMap((target) => createRuns(context, toCommand(target), "windows", cwd)),
  });
  return [
    {
      ...finding,
      notFollowedReason: shortcut.has("items") ? "it also names its target in a form that is not a path" : undefined,
    },
  ];
}

/** An Internet shortcut is hashed whole like any other file. This adds its address, which may be a `file:` URL. */
function readInternetShortcut(file: SettingsFile): Results {
  return [...file.root].flatMap(([key, values]) =>
    (key.toUpperCase() === "URL" ? toStringList(values) : []).map((url) => {
      const sessionFile = inStartupFolder(file);
      const path = /^file:\/*(.+)/i.exec(url)?.[1]?.replaceAll("%20", " ");
      return createLoginFinding(sessionFile, {
        ...HEADER,
        offset: file.root.getKeyOffset(key),
        text: url,
        shown: Table.of({ url }),
        runs: () => (path ? createRuns(sessionFile.context, [path], "windows") : []),
      });
    }),
  );
}

export const tool: Tool = {
  name: "windows-startup",
  title: "Windows' Startup folder",
  docs: "https://learn.microsoft.com/en-us/openspecs/windows_protocols/ms-shllink/",
  ignores: "`desktop.ini`; a shortcut's icon, description, window and times; and the Startup folder for all users.",
  locations: [
    ...fileLocations(
      [[STARTUP, "*.lnk"]],
      SHORTCUT_FILE,
      "each shortcut's target, arguments and working folder",
      readShortcut,
    ),
    ...fileLocations([[STARTUP, "*.url"]], INI_FILE, "each Internet shortcut's address", readInternetShortcut),
    ...fileLocations([[STARTUP, "*"]], OTHER_FILE, "every other file, as a script or a program", (file) => [
      createCodeFinding(inStartupFolder(file), HEADER),
    ]),
  ],
  eventDescriptions: { Startup: `${AT_LOGIN} to Windows` },
};
