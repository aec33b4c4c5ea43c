// The code that Python runs each time it starts, whatever it is asked to do. This file finds the site-packages folders
// of a project's virtual environments, of the user and of installed tools. site.ts reads each one.
import { dirname, join } from "../../machine/paths.ts";
import { anyPathLocations, folderLocations, homeRoot, type RootedPath, rootedPaths } from "../api/locations.ts";
import type { ReadContext } from "../api/read-context.ts";
import { type Results, requestFolders, requestOnce } from "../api/results.ts";
import type { Root, Tool } from "../api/tool.ts";
import { readSite } from "./site.ts";

const SITE_DESCRIPTION =
  "the lines of `.pth` files that start with `import`, the entry points of `.start` files, the modules that these name, " +
  "and `sitecustomize` and `usercustomize`";
const AT_START = "each time Python starts in this environment, before any script";

/** Reads a site once, since `lib64` is usually a link to `lib`, and some file systems take `Lib` for `lib`. */
function readSiteOnce(context: ReadContext, site: string): Results {
  return requestOnce(context, [context.machine.files.real(site) ?? site], () => readSite(context, site));
}

function* readEnvironment(context: ReadContext, environment: string): Results {
  for (const pattern of ["lib/*/site-packages", "lib64/*/site-packages"])
    yield requestFolders(context, environment, pattern, (site) => readSiteOnce(context, site));
  // In the layout for Windows, the environment's own folder is a site too.
  yield requestFolders(context, environment, "Lib/site-packages", function* (site) {
    yield* readSiteOnce(context, site);
    yield* readSiteOnce(context, environment);
  });
}

/** Reads the folders at the top of a project that are virtual environments, under any name. */
function readProjectEnvironments(context: ReadContext, usualPath: string): Results {
  const { files } = context.machine;
  const project = dirname(usualPath);
  return files.subfolders(project, true).flatMap((name) => {
    const folder = join(project, name);
    const isEnvironment = /^\.?v?env$|^\.conda$/.test(name) || files.kind(join(folder, "pyvenv.cfg")) === "file";
    return isEnvironment ? [...readEnvironment(context, folder)] : [];
  });
}

const USER_SITES: RootedPath[] = [
  ...rootedPaths(
    homeRoot(""),
    ".local/lib/*/site-packages",
    "Library/Python/*/lib/python/site-packages",
    "AppData/Roaming/Python/*/site-packages",
  ),
  ...rootedPaths({ relocations: [{ variable: "PYTHONUSERBASE" }] }, "lib/*/site-packages", "*/site-packages"),
  [{ relocations: [{ variable: "APPDATA", append: "Python", platform: "win32" }] }, "*/site-packages"],
];

function dataRoot(name: string): Root {
  return homeRoot(`.local/share/${name}`, "XDG_DATA_HOME", name);
}

/** The folders that hold one virtual environment for each tool that uv or pipx has installed. */
const TOOL_FOLDERS: Root[] = [
  dataRoot("uv/tools"),
  { relocations: [{ variable: "UV_TOOL_DIR" }] },
  ...["uv/tools", "uv/data/tools"].map(
    (name): Root => ({
      ...homeRoot(`AppData/Roaming/${name}`),
      relocations: [{ variable: "APPDATA", append: name, platform: "win32" }],
    }),
  ),
  { darwin: "~/Library/Application Support/uv/tools" },
  dataRoot("pipx/venvs"),
  homeRoot(".local/pipx/venvs", "PIPX_HOME", "venvs"),
  { darwin: "~/Library/Application Support/pipx/venvs", win32: "~/pipx/venvs" },
];

export const tool: Tool = {
  name: "python-startup",
  title: "Python's start-up code",
  docs: "https://docs.python.org/3/library/site.html",
  ignores:
    "Lines that only add a folder to the path; the version of an editable install; what an installed module imports in " +
    "its turn, and every other installed package; the system's Python, and environments that are kept outside the project.",
  locations: [
    ...anyPathLocations(
      [["project", ".venv"]],
      `${SITE_DESCRIPTION}, in this and every other virtual environment at the top of the project`,
      readProjectEnvironments,
    ),
    ...folderLocations(USER_SITES, `${SITE_DESCRIPTION}, in the user's site`, readSiteOnce),
    ...folderLocations(
      TOOL_FOLDERS.map((root) => [root, "*"]),
      `${SITE_DESCRIPTION}, in each tool that uv or pipx has installed`,
      readEnvironment,
    ),
  ],
  eventDescriptions: { pth: AT_START, entryPoint: AT_START, sitecustomize: AT_START, usercustomize: AT_START },
};
