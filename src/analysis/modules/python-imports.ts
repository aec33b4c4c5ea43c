// Resolves a Python import to the local files that it loads.

import { basename, dirname, extension, join, normalize } from "../../machine/paths.ts";
import type { Imports } from "../../parsers/javascript/imports.ts";
import { isPlaceholder } from "../context/empty-project.ts";
import { createPathTest, recordLookup } from "../context/project-lookups.ts";
import type { TraceContext } from "../context/trace-context.ts";
import { findNearestFile, getFileKind, isFile, listFolder } from "../files/file-queries.ts";
import { isInstalled } from "../files/tracked-packages.ts";
import { wordSet } from "../tables/word-lists.ts";

const COMPILED_EXTENSION = /\.(?:so|pyd|pyc)$/;

/**
 * Standard modules that other modules import. A local file with such a name, like `json.py`, shadows the standard one,
 * so it may run even though the hook's own code never imports it.
 */
const STANDARD_MODULES = wordSet(
  "abc argparse array ast asyncio base64 bdb binascii bisect bz2 calendar cmd code codecs codeop collections compression " +
    "concurrent configparser contextlib contextvars copy copyreg csv ctypes dataclasses datetime decimal difflib dis email " +
    "encodings enum fcntl fnmatch fractions functools genericpath getopt getpass gettext glob grp gzip hashlib heapq hmac " +
    "html http importlib inspect io ipaddress json keyword linecache locale logging lzma math mimetypes mmap msvcrt " +
    "multiprocessing netrc nt ntpath nturl2path numbers opcode operator optparse org pathlib pdb pickle pkgutil platform " +
    "plistlib posixpath pprint pty pydoc pyexpat queue quopri random re readline reprlib resource runpy secrets select " +
    "selectors shlex shutil signal socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics " +
    "string stringprep struct subprocess sysconfig tarfile tempfile termios textwrap threading token tokenize tomllib " +
    "traceback tracemalloc tty types typing unicodedata unittest urllib uuid warnings weakref winreg xml zipfile zlib " +
    "zoneinfo annotationlib __future__ _asyncio _bisect _blake2 _bz2 _collections_abc _compat_pickle _compression " +
    "_contextvars _csv _ctypes _datetime _decimal _hashlib _heapq _json _lzma _opcode _pickle _posixsubprocess _queue " +
    "_random _scproxy _sha2 _sha512 _socket _sqlite3 _ssl _strptime _struct _typing _uuid _weakrefset _winapi",
);

const STANDARD_NAME = new RegExp(`^(?:${[...STANDARD_MODULES].join("|")})(?:\\.|$)`);

/**
 * Lists a module's compiled files, such as `a.cpython-312-darwin.so` or `a.pyc`. Python prefers a native extension to
 * `a.py`, and loads a .pyc file if the source is missing.
 */
function listCompiledFiles(context: TraceContext, path: string): string[] {
  const [folder, name] = [dirname(path), basename(path)];
  const names = getFileKind(context, folder) === "folder" ? listFolder(context, folder, COMPILED_EXTENSION) : [];
  return names
    .filter(
      (fileName) =>
        fileName.startsWith(`${name}.`) && /^(?:\.[\w-]+)?\.(?:so|pyd|pyc)$/.test(fileName.slice(name.length)),
    )
    .map((fileName) => join(folder, fileName));
}

/**
 * Resolves the imports of a file in `folder`. Absolute imports are looked up in `roots`, and in the project's roots.
 */
export function resolvePythonImports(
  context: TraceContext,
  folder: string,
  roots: string[],
  imports: Imports,
): string[] {
  const starImports = new Set(imports.starImports);
  return [...new Set(imports.specifiers)].flatMap((specifier) => {
    const name = specifier.replace(/^\.+/, "");
    const level = specifier.length - name.length;
    const bases =
      level > 0
        ? [normalize(join(folder, "../".repeat(level - 1)))]
        : [...new Set([...roots, ...findPythonProjectRoots(context, folder, name.split(".", 1)[0] ?? "")])];
    return bases.flatMap((base) => {
      const candidates = level > 0 ? [join(base, "__init__.py")] : [];
      let path = base;
      for (const part of name.split(".").filter(Boolean)) {
        path = join(path, part);
        candidates.push(`${path}.py`, ...listCompiledFiles(context, path));
        if (getFileKind(context, path) !== "folder") break;
        candidates.push(join(path, "__init__.py"));
      }
      // `from package import *` loads the modules listed in `__all__`, which could be any of them.
      for (const childName of starImports.has(specifier) && getFileKind(context, path) === "folder"
        ? listFolder(context, path)
        : [])
        candidates.push(join(path, extension(childName) === "py" ? childName : `${childName}/__init__.py`));
      return candidates.filter((candidate) => isFile(context, candidate));
    });
  });
}

/** Returns the names of the modules in a folder that shadow standard modules. */
export function findShadowingModules(context: TraceContext, folder: string): string[] {
  if (isPlaceholder(folder)) {
    recordLookup(context, `shadows ${folder}`, () =>
      createPathTest(folder, (inProject, realFolder) => findShadowingModules(inProject, realFolder).length > 0),
    );
    return [];
  }
  const names = listFolder(context, folder, STANDARD_NAME).map((name) => name.split(".", 1)[0] ?? "");
  return names.filter(
    (name) =>
      STANDARD_MODULES.has(name) &&
      resolvePythonImports(context, folder, [folder], { specifiers: [name], computed: false }).length > 0,
  );
}

/**
 * Returns where module `name` may be if the enclosing project is installed from source, as `uv run` does: `.` and
 * `src`.
 */
function findPythonProjectRoots(context: TraceContext, folder: string, name: string): string[] {
  const mayBeLocal = !STANDARD_MODULES.has(name) && !isInstalled(context, `${folder}/`);
  const manifest = mayBeLocal ? findNearestFile(context, folder, ["pyproject.toml", "setup.py"]) : undefined;
  return manifest === undefined ? [] : [dirname(manifest), join(dirname(manifest), "src")];
}
