// The search benchmarks. Each fills a scratch project, and returns the command to time, a reference command, and the
// target ratio of their times.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { UNSEARCHED_FOLDER_NAMES } from "../../src/scan/discovery.ts";
import { LAUNCHER } from "../support/scratch.ts";
import { makeHookSettings, makeModule, range } from "./workloads.ts";

const snareCommand = (...args) => [process.execPath, LAUNCHER, ...args];
const getSourcePath = (i) => `src/part${i % 40}/file${i % 2000}.js`;

/** Returns a project with 2,000 source files, and ten hooks that reach 30 scripts. */
function makeProject() {
  return Object.fromEntries([
    [".claude/settings.json", JSON.stringify(makeHookSettings(10, (i) => `node hooks/h${i}.js`))],
    ...range(10, (i) => [`hooks/h${i}.js`, makeModule(range(4, (k) => `./lib/l${(i * 2 + k) % 20}.js`))]),
    ...range(20, (i) => [`hooks/lib/l${i}.js`, makeModule([])]),
    ...range(2000, (i) => [getSourcePath(i), `exports.number = ${i};\n`]),
  ]);
}

/** Each edit changes three source files and adds one. Every twentieth also changes a script that hooks reach. */
function makeEdit(i) {
  return Object.fromEntries([
    ...range(3, (k) => [getSourcePath(i * 7 + k * 13), `exports.edit = ${i};\n`]),
    [`src/part${i % 40}/new${i}.js`, `exports.added = ${i};\n`],
    ...(i % 20 === 0 ? [[`hooks/lib/l${(i / 20) % 20}.js`, `${makeModule([])}// edit ${i}\n`]] : []),
  ]);
}

/** Creates a bare repository. Each commit is `[branch, parent, files]`, where `parent` is a position counted from 1. */
function importCommits(box, commits) {
  const toDataBlock = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map(([branch, parent, files], index) =>
    [
      `commit refs/heads/${branch}\nmark :${index + 1}\n`,
      `committer Test <test@example.invalid> ${1_700_000_000 + index} +0000\n${toDataBlock(`Edit ${index}`)}`,
      parent ? `from :${parent}\n` : "",
      ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${toDataBlock(text)}`),
    ].join(""),
  );
  const options = { cwd: box.project, env: box.env };
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main"], options);
  execFileSync("git", ["fast-import", "--quiet"], { ...options, input: stream.join("") });
  execFileSync("git", ["gc", "--quiet"], options);
}

export const SEARCHES = {
  "find over 1000 branches"(box) {
    importCommits(box, [["main", 0, makeProject()], ...range(1000, (i) => [`b${i}`, 1, makeEdit(i)])]);
    return {
      command: snareCommand("find", "example.invalid", "--branches"),
      reference: snareCommand("diff", "main", "b1", "--deep"),
      referenceName: "diff --deep",
      ratio: 10,
    };
  },
  "log over 1000 commits"(box) {
    importCommits(box, [["main", 0, makeProject()], ...range(999, (i) => ["main", i + 1, makeEdit(i)])]);
    return {
      command: snareCommand("log", "--deep"),
      reference: snareCommand("diff", "main^", "main", "--deep"),
      referenceName: "diff --deep",
      ratio: 20,
    };
  },
  "-r over 100000 folders"(box) {
    // There are 100 projects of 1,000 folders. A tenth of the folders have files, and each project has hooks and
    // packages.
    for (let i = 0; i < 100; i++) {
      const folders = range(900, (k) => `p${i}/a${k % 9}/b${Math.floor(k / 9) % 10}/c${k}`);
      for (const folder of folders) mkdirSync(join(box.project, folder), { recursive: true });
      box.write({
        [`p${i}/.claude/settings.json`]: makeHookSettings(3, (k) => `node hook-${k}.js ${i}`),
        [`p${i}/node_modules/m/index.js`]: "",
        ...Object.fromEntries(folders.slice(0, 100).flatMap((folder) => range(3, (k) => [`${folder}/f${k}.js`, ""]))),
      });
    }
    box.run("accept", "-r");
    const pruned = UNSEARCHED_FOLDER_NAMES.flatMap((name) => ["-o", "-name", name]).slice(1);
    const reference = ["find", ".", "(", ...pruned, ")", "-prune", "-o", "-type", "d", "-print"];
    return { command: snareCommand("check", "-r"), reference, referenceName: "find -type d", ratio: 3 };
  },
};
