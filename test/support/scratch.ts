// `scratch()` creates a temporary home folder and project, and runs the built program in them. Use it when a test needs
// git, real processes or file permissions. For anything else, `world()` in world.ts is faster.
import { spawn, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { IS_QUICK } from "./strength.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const LAUNCHER = join(ROOT, "bin/snare.mjs");
export const FIXTURES = join(ROOT, "test/fixtures");

// command-thread.cjs starts a worker from its own file, so it must be loaded from there and not from a bundle.
const { runInThread } = createRequire(import.meta.filename)("./command-thread.cjs");

const temporaryFolders = [];
process.on("exit", () => {
  for (const folder of temporaryFolders) rmSync(folder, { recursive: true, force: true });
});

/** Creates an empty folder that is deleted when the process exits. */
export function temporaryFolder() {
  temporaryFolders.push(realpathSync(mkdtempSync(join(tmpdir(), "snare-"))));
  return temporaryFolders.at(-1);
}

/** Stands for a symlink in a table of files: `{ "alias.sh": link("a.sh") }`. */
export const link = (target) => ({ [Symbol.for("link")]: target });

/**
 * Writes a table of files, replacing whatever is at each path. Strings and Buffers are written unchanged, `link()`
 * creates a symlink, null deletes, and any other value is written as JSON. `resolvePath` maps a name to its path.
 */
export function writeFiles(files, resolvePath) {
  for (const [name, content] of Object.entries(files)) {
    const path = resolvePath(name);
    rmSync(path, { recursive: true, force: true });
    if (content === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (content[Symbol.for("link")]) symlinkSync(content[Symbol.for("link")], path);
    else
      writeFileSync(
        path,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
      );
  }
}

/** Returns the text of all the files in a flat folder, for example to check that no secret was stored. */
export function readAllFiles(folder) {
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
}

/**
 * Creates a home folder that contains the project `~/app`, and writes `files` (see `writeFiles`). A name is relative to
 * the project, or starts with `~/`. Commands run synchronously, and return `{ code, signal, out, err }`.
 */
export function scratch(files = {}) {
  const root = temporaryFolder();
  const home = join(root, "home");
  const project = join(home, "app");
  const data = join(root, "data");
  mkdirSync(project, { recursive: true });
  cpSync(join(import.meta.dirname, "own-system.cjs"), join(root, "own-system.cjs"));
  const path = (name) => (name.startsWith("~/") ? join(home, name.slice(2)) : resolve(project, name));
  // A test that calls `start` is about how processes interact, so its later commands run as real processes too.
  let usesThread = IS_QUICK;
  const box = {
    /** The temporary folder that contains everything. Commands see `<root>/etc` as /etc. */
    root,
    home,
    project,
    /** The data directory, where the baseline is stored. */
    data,
    /** Maps a name such as `a.sh` or `~/a.sh` to its absolute path. */
    path,
    /** The complete environment of every command. */
    env: {
      PATH: process.env.PATH,
      HOME: home,
      GLEDACH_SNARE_DATA: data,
      NODE_OPTIONS: `--require ${JSON.stringify(join(root, "own-system.cjs"))}`,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
    },
    /** Writes or deletes more files. */
    write: (more) => writeFiles(more, path),
    /**
     * Runs a command with the options of `runProcess`. Under `npm test` the command runs in a thread, which is faster,
     * unless there are options other than `cwd` and `env`.
     */
    runWith(options, ...args) {
      const { cwd = project, env, ...others } = options;
      if (!usesThread || Object.keys(others).length > 0) return box.runProcess(options, ...args);
      return runInThread({ args, cwd, env: { ...box.env, ...env }, launcher: LAUNCHER, systemRoot: root });
    },
    /** Runs a command as a real process. Takes `spawnSync` options, plus `launcher` and `node` (Node's flags). */
    runProcess({ node = [], launcher = LAUNCHER, env, ...options }, ...args) {
      const settings = {
        cwd: project,
        env: { ...box.env, ...env },
        encoding: "utf8",
        maxBuffer: 1 << 28,
        timeout: 120_000,
        ...options,
      };
      const { status, signal, stdout, stderr } = spawnSync(process.execPath, [...node, launcher, ...args], settings);
      return { code: status, signal, out: stdout, err: stderr };
    },
    /** Runs a command in the project: `run("check", "--deep")`. */
    run: (...args) => box.runWith({}, ...args),
    /** Runs a command with `--json`, and returns the parsed output. */
    json: (...args) => JSON.parse(box.run(...args, "--json").out),
    /** Starts a command without waiting for it, and returns the child process. */
    start(...args) {
      usesThread = false;
      return spawn(process.execPath, [LAUNCHER, ...args], { cwd: project, env: box.env });
    },
    /** Copies the package as npm would install it, readable by any user. Returns the copy's launcher. */
    install() {
      for (const name of ["bin", "dist", "package.json"])
        cpSync(join(ROOT, name), join(root, "package", name), { recursive: true });
      return join(root, "package/bin/snare.cjs");
    },
  };
  box.write(files);
  return box;
}

/** Creates a `scratch()` from test/fixtures/home and test/fixtures/project. */
export function fixtureScratch() {
  const box = scratch();
  cpSync(join(FIXTURES, "home"), box.home, { recursive: true });
  cpSync(join(FIXTURES, "project"), box.project, { recursive: true });
  return box;
}
