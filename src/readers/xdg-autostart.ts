// The programs that a Linux desktop starts at login: the desktop entries in ~/.config/autostart, and Plasma's scripts.

import { decodeAllWays } from "../parsers/common/decode.ts";
import { Table } from "../parsers/common/value.ts";
import { listSettings, parseDesktopEntry, parseUnitFile, type Setting } from "../parsers/unit-file.ts";
import { fileLocations, rootedPaths, xdgConfigRoot } from "./api/locations.ts";
import type { SettingsFile } from "./api/read-context.ts";
import type { Results } from "./api/results.ts";
import type { Format, Tool } from "./api/tool.ts";
import { ANY_CODE_FILE } from "./shared/hooks/code-files.ts";
import { createRuns } from "./shared/hooks/handler-commands.ts";
import {
  AT_LOGIN,
  addSetting,
  createLoginFinding,
  createLoginScriptReader,
  inUserSession,
  quoteWord,
} from "./shared/hooks/login-items.ts";

/** Some desktops leave these files to systemd, which continues a line after a backslash and ends one at a lone CR. */
const DESKTOP_FILE: Format = {
  read: (bytes) =>
    decodeAllWays(bytes).flatMap((text) => [
      { text, ...parseDesktopEntry(text) },
      ...(/\\\r?\n|\r(?!\n)|\0/.test(text) ? [{ text, ...parseUnitFile(text) }] : []),
    ]),
};

/** KDE also obeys these with a language or a flag, as in `Exec[de]` and `Exec[$e]`. */
const COMMAND_KEY = /^(?:Exec|URL)(?:\[|$)/;
const DECIDING_KEY =
  /^(?:Type|Path|Hidden|TryExec|OnlyShowIn|NotShowIn|Terminal(?:Options)?|DBusActivatable|X-systemd-skip)(?:\[|$)|autostart-?(?:enabled|condition)/i;
const DEFAULT_SETTING = /^(?:Type=Application|(?:Hidden|Terminal|DBusActivatable)=false|X-\w+-Autostart-enabled=true)$/;
/** The field codes that put another key's value into the command. */
const FIELD_CODES = new Map(Object.entries({ "%c": "Name", "%i": "Icon" }));
const ESCAPES = new Map(Object.entries({ "\\s": " ", "\\n": "\n", "\\t": "\t", "\\r": "\r", "\\\\": "\\" }));
/** Every command repeats the entry's settings, so only this many are followed with them. */
const MAX_COMMANDS = 20;

function decodeValue(value: string): string {
  return value.replace(/\\./g, (sequence) => ESCAPES.get(sequence) ?? sequence);
}

/** Fills in the field codes. Those for files, such as `%U`, are empty at login. */
function expandFieldCodes({ path }: SettingsFile, command: string, settings: Setting[]): string {
  const values = new Map([["%k", quoteWord(path)]]).set("%%", "%");
  for (const [code, name] of FIELD_CODES)
    values.set(code, quoteWord(decodeValue(settings.findLast(({ key }) => key === name)?.value ?? "")));
  // A second use of a value adds nothing to follow, and many could make the command huge.
  return decodeValue(command).replace(/%[%cikfFuUdDnNvm]/g, (code) => {
    const value = values.get(code) ?? "";
    if (code !== "%%") values.delete(code);
    return value;
  });
}

function selectSettings(settings: Setting[], command: string): Table {
  const usedKeys = [...FIELD_CODES].flatMap(([code, name]) => (command.includes(code) ? name : []));
  const selected = new Table();
  for (const { key, value } of settings)
    if (DECIDING_KEY.test(key) || usedKeys.includes(key.split("[", 1)[0] ?? "")) addSetting(selected, key, value);
  return selected.without((key) => DEFAULT_SETTING.test(`${key}=${selected.get(key)}`));
}

function readDesktopEntry(entryFile: SettingsFile): Results {
  const file = inUserSession(entryFile);
  // An action is an item of the application's menu, and never starts by itself.
  const all = listSettings(file.root).filter(({ section }) => !section.startsWith("Desktop Action "));
  const commands = all.filter(({ key, value }) => COMMAND_KEY.test(key) && value !== "");
  return commands.map(({ section, key, value, offset }, index) => {
    const settings = index < MAX_COMMANDS ? all : [];
    const cwd = settings.findLast((other) => other.key === "Path" && other.section === section)?.value || undefined;
    return {
      ...createLoginFinding(file, {
        offset,
        event: "autostart",
        name: key === "Exec" ? undefined : key,
        text: value,
        shown: Table.of({ command: value }),
        settings: selectSettings(settings, value),
        runs: () => createRuns(file.context, expandFieldCodes(file, value, settings), "posix", cwd),
      }),
      notFollowedReason: index < MAX_COMMANDS ? undefined : `its file has more than ${MAX_COMMANDS} commands`,
    };
  });
}

const PLASMA = xdgConfigRoot("plasma-workspace");
const SCRIPTS = "each script that KDE Plasma runs as you log in or out";

export const tool: Tool = {
  name: "xdg-autostart",
  title: "Linux desktop autostart",
  docs: "https://specifications.freedesktop.org/autostart-spec/latest/",
  noun: "key",
  ignores:
    "Names, comments and their translations, icons, categories, delays and menu actions; an entry without a command; " +
    "and the entries in `/etc/xdg/autostart`.",
  locations: [
    ...fileLocations(
      [[xdgConfigRoot("autostart"), "*.desktop"]],
      DESKTOP_FILE,
      "each entry's command and folder, and the keys that decide whether it starts",
      readDesktopEntry,
    ),
    ...fileLocations(
      [[xdgConfigRoot("autostart-scripts"), "*"]],
      ANY_CODE_FILE,
      SCRIPTS,
      createLoginScriptReader("autostart"),
    ),
    ...fileLocations(
      rootedPaths(PLASMA, "env/*.sh"),
      ANY_CODE_FILE,
      SCRIPTS,
      createLoginScriptReader("autostart", "."),
    ),
    ...fileLocations(rootedPaths(PLASMA, "shutdown/*"), ANY_CODE_FILE, SCRIPTS, createLoginScriptReader("logout")),
  ],
  eventDescriptions: { autostart: `${AT_LOGIN} to the desktop`, logout: "when you log out of the desktop" },
};
