// A scratch home and project, and the real launcher to run in them.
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

// This module is also the code of its thread, so it has to be loaded from its own file and not from a bundle.
const { runInThread } = createRequire(import.meta.filename)("./command-thread.cjs");

const made = [];
process.on("exit", () => {
  for (const folder of made) rmSync(folder, { recursive: true, force: true });
});

export function temporaryFolder() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), "snare-"))));
  return made.at(-1);
}

export const link = (target) => ({ [Symbol.for("link")]: target });

/** Text and bytes are written as they are, `link()` makes a link, null deletes, and anything else becomes JSON. */
export function writeFiles(files, place) {
  for (const [name, content] of Object.entries(files)) {
    const path = place(name);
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

export function everythingIn(folder) {
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "utf8"))
    .join("\n");
}

/** Paths are relative to the project, or to the home folder after `~/`. */
export function scratch(files = {}) {
  const root = temporaryFolder();
  const home = join(root, "home");
  const project = join(home, "app");
  const data = join(root, "data");
  mkdirSync(project, { recursive: true });
  cpSync(join(import.meta.dirname, "own-system.cjs"), join(root, "own-system.cjs"));
  const path = (name) => (name.startsWith("~/") ? join(home, name.slice(2)) : resolve(project, name));
  // After `start`, a test is about how processes interact, so each of its commands gets a process too.
  let usesThread = IS_QUICK;
  const box = {
    root,
    home,
    project,
    data,
    path,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      GLEDACH_SNARE_DATA: data,
      NODE_OPTIONS: `--require ${JSON.stringify(join(root, "own-system.cjs"))}`,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
    },
    write: (more) => writeFiles(more, path),
    /** The quick run uses a thread instead of a process, unless an option other than `cwd` and `env` needs one. */
    runWith(options, ...args) {
      const { cwd = project, env, ...others } = options;
      if (!usesThread || Object.keys(others).length > 0) return box.runProcess(options, ...args);
      return runInThread({ args, cwd, env: { ...box.env, ...env }, launcher: LAUNCHER, systemRoot: root });
    },
    /** Always starts the real launcher. The options are those of `spawnSync`, and `node` has flags for Node. */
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
    run: (...args) => box.runWith({}, ...args),
    json: (...args) => JSON.parse(box.run(...args, "--json").out),
    start(...args) {
      usesThread = false;
      return spawn(process.execPath, [LAUNCHER, ...args], { cwd: project, env: box.env });
    },
    /** A copy of the package as npm would install it, which any user can read. */
    install() {
      for (const name of ["bin", "dist", "package.json"])
        cpSync(join(ROOT, name), join(root, "package", name), { recursive: true });
      return join(root, "package/bin/snare.cjs");
    },
  };
  box.write(files);
  return box;
}

export function fixtureScratch() {
  const box = scratch();
  cpSync(join(FIXTURES, "home"), box.home, { recursive: true });
  cpSync(join(FIXTURES, "project"), box.project, { recursive: true });
  return box;
}
