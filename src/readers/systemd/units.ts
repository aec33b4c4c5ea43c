// Puts a unit together from its files. `a-b@c.service` is defined by that file or by the template `a-b@.service`, and
// extended by the drop-ins of both, of the prefix `a-.service`, and of the type `service`.
import { isFailure, type Machine } from "../../machine/machine.ts";
import { basename, dirname, extension, join } from "../../machine/paths.ts";
import { memo } from "../../memo.ts";
import { decodeEscapes, listSettings, type Setting } from "../../parsers/unit-file.ts";
import type { SettingsFile } from "../api/read-context.ts";

export interface Unit {
  name: string;
  /** The path of the file that defines the unit, or else of its first drop-in. */
  path: string;
  /** The settings for running commands, from all the unit's files, in the order in which systemd applies them. */
  readonly settings: Setting[];
  /** The total size of the unit's files. */
  size: number;
}

/** A unit file or a drop-in, with the units that it is part of. */
export interface UnitFile {
  file: SettingsFile;
  /** The name of the unit, template, prefix or type that the file is for. */
  name: string;
  settings: Setting[];
  units: Unit[];
}

/** The folders whose links make one unit start others, as `systemctl enable` writes them. */
export const DEPENDENCY_FOLDER = /\.(?:wants|requires|upholds)$/;
/** Every unit may share the same drop-ins, so only this many of one name are combined with them. */
const MAX_DROP_INS = 100;
const RUNNING_SECTIONS = ["Service", "Socket", "Mount", "Swap"];

/** The specifiers for the user's folders, relative to the home folder. */
const HOME_SPECIFIERS = new Map(
  Object.entries({ E: ".config", S: ".local/state", C: ".cache", L: ".local/state/log", D: ".local/share" }),
);

function splitName(name: string): { prefix: string; instance: string; type: string } {
  const type = extension(name);
  const [prefix = "", ...rest] = name.slice(0, -type.length - 1).split("@");
  return { prefix, instance: rest.join("@"), type };
}

/** Fills in `%h`, `%i` and the like. One whose value is not known becomes a variable, which the analysis cannot know. */
export function expandSpecifiers({ home }: Machine, { name, path }: Unit, text: string): string {
  if (!text.includes("%")) return text;
  const { prefix, instance, type } = splitName(name);
  const unescapeName = (part: string): string => decodeEscapes(part.replaceAll("-", "/"));
  const lastPart = prefix.slice(prefix.lastIndexOf("-") + 1);
  const isTemplate = name.includes("@") && instance === "";
  const values: Record<string, string | false> = {
    ...{ "%": "%", h: home, u: basename(home), T: "/tmp", V: "/var/tmp", s: "/bin/sh", y: path, Y: dirname(path) },
    ...{ p: prefix, P: unescapeName(prefix), j: lastPart, J: unescapeName(lastPart) },
    ...(!isTemplate && { n: name, N: name.slice(0, -type.length - 1), i: instance, I: unescapeName(instance) }),
    f: !isTemplate && `/${unescapeName(instance || prefix)}`,
  };
  return text.replace(/%([%a-zA-Z])/g, (_, letter: string) => {
    const folder = HOME_SPECIFIERS.get(letter);
    const value = folder ? join(home, folder) : values[letter];
    return typeof value === "string" ? value : `\${SPECIFIER_${letter}}`;
  });
}

/** Lists the names whose files apply to a unit: its own, its template's, its prefixes and its type. */
function listApplyingNames(name: string): string[] {
  const { prefix, type } = splitName(name);
  const prefixes = [...prefix.matchAll(/-/g)].map(({ index }) => `${prefix.slice(0, index + 1)}.${type}`);
  return [...new Set([name, ...(name.includes("@") ? [`${prefix}@.${type}`] : []), ...prefixes, type])];
}

function listNames({ files }: Machine, folder: string, wanted?: RegExp): string[] {
  const names = files.list(folder, wanted);
  return names && !isFailure(names) ? names : [];
}

/** Lists the instances of templates that are enabled. A timer or the like starts the service of the same name. */
function listEnabledInstances(machine: Machine, unitFolder: string): string[] {
  return listNames(machine, unitFolder, DEPENDENCY_FOLDER)
    .flatMap((folder) => listNames(machine, join(unitFolder, folder), /@/))
    .map((name) => name.replace(/\.\w+$/, ".service"));
}

function isDropIn({ path }: SettingsFile): boolean {
  return extension(path) === "conf";
}

function toUnitFile(file: SettingsFile): UnitFile {
  const folder = basename(dirname(file.path));
  const name = isDropIn(file) && folder.endsWith(".d") ? folder.slice(0, -2) : basename(file.path);
  return { file, name, settings: listSettings(file.root), units: [] };
}

/** Returns each file with its units. A drop-in for units that are defined elsewhere is a unit by itself. */
export function combineUnitFiles(machine: Machine, files: SettingsFile[]): UnitFile[] {
  const unitFiles = files.map(toUnitFile);
  const byName = new Map<string, UnitFile[]>();
  for (const unitFile of unitFiles) memo(byName, unitFile.name, () => []).push(unitFile);
  const hasTemplate = unitFiles.some(({ name }) => name.includes("@."));
  const folders = new Set(hasTemplate ? files.map(({ context }) => context.base) : []);
  const instances = [...folders].flatMap((folder) => listEnabledInstances(machine, folder));
  const getOrder = ({ file }: UnitFile): string => (isDropIn(file) ? basename(file.path) : "");
  for (const name of new Set([...byName.keys(), ...instances])) {
    const parts = listApplyingNames(name)
      .flatMap((applyingName) => byName.get(applyingName)?.slice(0, MAX_DROP_INS) ?? [])
      .sort((a, b) => Number(getOrder(a) > getOrder(b)) - Number(getOrder(a) < getOrder(b)));
    let settings: Setting[] | undefined;
    const unit: Unit = {
      name,
      path: parts[0]?.file.path ?? "",
      get settings() {
        settings ??= parts.flatMap((part) => part.settings.filter(({ section }) => RUNNING_SECTIONS.includes(section)));
        return settings;
      },
      size: parts.reduce((sum, { file }) => sum + file.content.bytes.length, 0),
    };
    for (const part of parts) part.units.push(unit);
  }
  return unitFiles;
}
