// `world()` simulates a Linux, macOS or Windows machine inside a temporary folder, and runs commands in this process.
// Most tests start here. A test that needs git or a real process uses `scratch()` in scratch.ts instead.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { main } from "../../src/cli/main.ts";
import { disk } from "../../src/machine/disk.ts";
import { temporaryFolder, writeFiles } from "./scratch.ts";

const HOMES = { linux: "/home/dev", darwin: "/Users/dev", win32: "C:/Users/dev" };

/**
 * Creates the machine and writes `files` (see `writeFiles` in scratch.ts). A name is relative to the project, `~/app`,
 * or starts with `~/`, `/` or `C:`. Commands run in the project, and every method that runs one is async.
 *
 *     const box = world({ [SETTINGS]: hook("sh a.sh"), "a.sh": "old" });
 *     assert.deepEqual(await box.after({ "a.sh": "new" }, "--deep"), ["CHANGED script"]);
 */
export function world(files = {}, { platform = "linux", env = {} } = {}) {
  const root = temporaryFolder();
  const home = HOMES[platform];
  const project = `${home}/app`;
  const onDisk = (path) => `${root}/fs/${path.replace(/^\//, "")}`;
  const touched = [];
  const forwardToDisk =
    (method) =>
    (path, ...rest) => {
      touched.push(path);
      return disk[method](onDisk(path), ...rest);
    };
  const real = (path) => {
    const found = disk.real(onDisk(path))?.slice(`${root}/fs`.length);
    return found === undefined ? found : found.replace(/^\/C:\/?/, "C:/") || "/";
  };
  const machine = {
    platform,
    home,
    env: (name) => env[name],
    files: {
      kind: forwardToDisk("kind"),
      read: forwardToDisk("read"),
      digest: forwardToDisk("digest"),
      quickHash: forwardToDisk("quickHash"),
      list: forwardToDisk("list"),
      browse: forwardToDisk("browse"),
      subfolders: forwardToDisk("subfolders"),
      isExecutable: forwardToDisk("isExecutable"),
      real,
      spellings: disk.spellings,
    },
    cwd: () => project,
    trust: () => false,
    isRefused: () => false,
    userName: () => "dev",
    hostName: () => "laptop",
  };
  mkdirSync(onDisk(project), { recursive: true });
  const place = (name) =>
    onDisk(name.startsWith("~/") ? home + name.slice(1) : /^(\/|C:)/.test(name) ? name : `${project}/${name}`);
  const box = {
    /** The `Machine` that commands receive. A test may replace its methods, such as `cwd`. */
    machine,
    /** The machine's environment variables. A test may change them between commands. */
    env,
    /** Every path passed to `machine.files`, in order and with repeats. `real` and `spellings` are not recorded. */
    touched,
    /** The id of the program's build. Change it to simulate an upgrade. */
    build: "one",
    /** Maps a name such as `a.sh` or `~/a.sh` to its path on the real disk. */
    place,
    /**
     * The data directory, which is a path on the real disk. Windows path rules would add a drive to `/tmp`, but leave
     * `//tmp` alone, which is the same folder on the host.
     */
    data: (platform === "win32" ? "/" : "") + join(root, "data"),
    /** Writes or deletes more files. */
    write: (more) => writeFiles(more, place),
    /** Runs a command as if its output were piped, and returns `{ code, out, err }`. */
    run: (...args) => box.runOn(false, args),
    /** Runs a command as if on a terminal, and returns its stdout without colours. */
    onTerminal: async (...args) => stripVTControlCharacters((await box.runOn(true, args)).out),
    /** Like `run`, but `isTerminal` sets whether stdout is a terminal. Colours are kept. */
    async runOn(isTerminal, args) {
      const result = { out: "", err: "" };
      const stream = (name) => ({
        write: (text) => {
          result[name] += text;
        },
        isTerminal: () => isTerminal && name === "out",
      });
      const launch = { version: "0.0.0", build: box.build, program: ["gledach-snare"] };
      const code = await main(
        ["--data-dir", box.data, ...args],
        launch,
        { out: stream("out"), err: stream("err") },
        machine,
      );
      return { ...result, code };
    },
    /** Runs a command with `--json`, and returns the parsed output. Fails if the exit code is 2. */
    async json(...args) {
      const { out, err, code } = await box.run(...args, "--json");
      assert.notEqual(code, 2, err);
      return JSON.parse(out);
    },
    /** Runs `list`, and returns its entries. */
    entries: async (...args) => (await box.json("list", ...args)).entries,
    /** Runs `list`, and returns each entry as `when event line`. */
    lines: async (...args) => (await box.entries(...args)).map(({ when, event, line }) => `${when} ${event} ${line}`),
    /** Runs `check`, and returns each change as `CHANGE event line`. */
    changes: async (...args) =>
      (await box.json("check", ...args)).changes.map(({ change, entry }) => `${change} ${entry.event} ${entry.line}`),
    /** Runs `accept` with `flags`, writes `edit`, runs `check`, and returns each change as `CHANGE event`. */
    async after(edit, ...flags) {
      assert.equal((await box.run("accept", ...flags)).code, 0);
      assert.ok(existsSync(box.data), "the baseline was written outside the temporary folder");
      box.write(edit);
      return (await box.json("check")).changes.map(({ change, entry }) => `${change} ${entry.event}`);
    },
  };
  box.write(files);
  return box;
}
