// The benchmark's searches. Each fills a scratch project, and gives the command that is timed and the one it is held against.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { PASSED_OVER } from "../../src/scan/discovery.ts";
import { LAUNCHER } from "../support/scratch.ts";
import { code, nested, range } from "./workloads.ts";

const snare = (...args) => [process.execPath, LAUNCHER, ...args];
const sourceFile = (i) => `src/part${i % 40}/file${i % 2000}.js`;

/** 2,000 source files, and ten hooks that reach 30 scripts. */
function project() {
  return Object.fromEntries([
    [".claude/settings.json", JSON.stringify(nested(10, (i) => `node hooks/h${i}.js`))],
    ...range(10, (i) => [`hooks/h${i}.js`, code(range(4, (k) => `./lib/l${(i * 2 + k) % 20}.js`))]),
    ...range(20, (i) => [`hooks/lib/l${i}.js`, code([])]),
    ...range(2000, (i) => [sourceFile(i), `exports.number = ${i};\n`]),
  ]);
}

/** Each edit changes three source files and adds one. Every twentieth also changes a script that hooks reach. */
function edit(i) {
  return Object.fromEntries([
    ...range(3, (k) => [sourceFile(i * 7 + k * 13), `exports.edit = ${i};\n`]),
    [`src/part${i % 40}/new${i}.js`, `exports.added = ${i};\n`],
    ...(i % 20 === 0 ? [[`hooks/lib/l${(i / 20) % 20}.js`, `${code([])}// edit ${i}\n`]] : []),
  ]);
}

/** `commits` are each a branch, the mark of a parent, and files. A commit's own mark is its place, from 1. */
function importInto(box, commits) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = commits.map(([branch, parent, files], index) =>
    [
      `commit refs/heads/${branch}\nmark :${index + 1}\n`,
      `committer Test <test@example.invalid> ${1_700_000_000 + index} +0000\n${data(`Edit ${index}`)}`,
      parent ? `from :${parent}\n` : "",
      ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    ].join(""),
  );
  const options = { cwd: box.project, env: box.env };
  execFileSync("git", ["init", "--quiet", "--bare", "--initial-branch=main"], options);
  execFileSync("git", ["fast-import", "--quiet"], { ...options, input: stream.join("") });
  execFileSync("git", ["gc", "--quiet"], options);
}

export const SEARCHES = {
  "find over 1000 branches"(box) {
    importInto(box, [["main", 0, project()], ...range(1000, (i) => [`b${i}`, 1, edit(i)])]);
    return {
      own: snare("find", "example.invalid", "--branches"),
      other: snare("diff", "main", "b1", "--deep"),
      against: "diff --deep",
      ratio: 10,
    };
  },
  "log over 1000 commits"(box) {
    importInto(box, [["main", 0, project()], ...range(999, (i) => ["main", i + 1, edit(i)])]);
    return {
      own: snare("log", "--deep"),
      other: snare("diff", "main^", "main", "--deep"),
      against: "diff --deep",
      ratio: 20,
    };
  },
  "-r over 100000 folders"(box) {
    // 100 projects of 1,000 folders. Every tenth folder has files, and every project hooks and installed packages.
    for (let i = 0; i < 100; i++) {
      const folders = range(900, (k) => `p${i}/a${k % 9}/b${Math.floor(k / 9) % 10}/c${k}`);
      for (const folder of folders) mkdirSync(join(box.project, folder), { recursive: true });
      box.write({
        [`p${i}/.claude/settings.json`]: nested(3, (k) => `node hook-${k}.js ${i}`),
        [`p${i}/node_modules/m/index.js`]: "",
        ...Object.fromEntries(folders.slice(0, 100).flatMap((folder) => range(3, (k) => [`${folder}/f${k}.js`, ""]))),
      });
    }
    box.run("accept", "-r");
    const pruned = PASSED_OVER.flatMap((name) => ["-o", "-name", name]).slice(1);
    const other = ["find", ".", "(", ...pruned, ")", "-prune", "-o", "-type", "d", "-print"];
    return { own: snare("check", "-r"), other, against: "find -type d", ratio: 3 };
  },
};
