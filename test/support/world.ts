// A whole machine of any platform inside a temporary folder, with the commands run in this process.
import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { main } from "../../src/cli/main.ts";
import { disk } from "../../src/machine/disk.ts";
import { temporaryFolder, writeFiles } from "./scratch.ts";

const HOMES = { linux: "/home/dev", darwin: "/Users/dev", win32: "C:/Users/dev" };

/** Paths are relative to the project, which is `~/app`, or start with `~/`, `/` or a drive. */
export function world(files = {}, { platform = "linux", env = {} } = {}) {
  const root = temporaryFolder();
  const home = HOMES[platform];
  const project = `${home}/app`;
  const onDisk = (path) => `${root}/fs/${path.replace(/^\//, "")}`;
  const touched = [];
  const mapped =
    (method) =>
    (path, ...rest) => {
      touched.push(path);
      return disk[method](onDisk(path), ...rest);
    };
  const real = (path) => {
    const found = disk.real(onDisk(path))?.slice(`${root}/fs`.length);
    return found === undefined ? found : found.replace(/^\/(?=C:)/, "") || "/";
  };
  const machine = {
    platform,
    home,
    env: (name) => env[name],
    files: {
      kind: mapped("kind"),
      read: mapped("read"),
      digest: mapped("digest"),
      quickHash: mapped("quickHash"),
      list: mapped("list"),
      browse: mapped("browse"),
      subfolders: mapped("subfolders"),
      isExecutable: mapped("isExecutable"),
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
  const self = {
    machine,
    env,
    touched,
    build: "one",
    place,
    // The baseline is on the real disk. Windows would give `/tmp` a drive, but keeps `//tmp`, which is the same folder here.
    data: (platform === "win32" ? "/" : "") + join(root, "data"),
    write: (more) => writeFiles(more, place),
    run: (...args) => self.runOn(false, args),
    /** As on a terminal, with the colours taken out. */
    onTerminal: async (...args) => stripVTControlCharacters((await self.runOn(true, args)).out),
    async runOn(isTerminal, args) {
      const result = { out: "", err: "" };
      const stream = (name) => ({
        write: (text) => {
          result[name] += text;
        },
        isTerminal: () => isTerminal && name === "out",
      });
      const launch = { version: "0.0.0", build: self.build, program: ["gledach-snare"] };
      const code = await main(
        ["--data-dir", self.data, ...args],
        launch,
        { out: stream("out"), err: stream("err") },
        machine,
      );
      return { ...result, code };
    },
    async json(...args) {
      const { out, err, code } = await self.run(...args, "--json");
      assert.notEqual(code, 2, err);
      return JSON.parse(out);
    },
    entries: async (...args) => (await self.json("list", ...args)).entries,
    /** Each entry as `when event line`. */
    lines: async (...args) => (await self.entries(...args)).map(({ when, event, line }) => `${when} ${event} ${line}`),
    /** Each change as `CHANGE event line`. */
    changes: async (...args) =>
      (await self.json("check", ...args)).changes.map(({ change, entry }) => `${change} ${entry.event} ${entry.line}`),
    /** Accepts what is there, writes the files, and gives each change as `CHANGE event`. */
    async after(edit, ...flags) {
      assert.equal((await self.run("accept", ...flags)).code, 0);
      assert.ok(existsSync(self.data), "the baseline was written outside the temporary folder");
      self.write(edit);
      return (await self.json("check")).changes.map(({ change, entry }) => `${change} ${entry.event}`);
    },
  };
  self.write(files);
  return self;
}
