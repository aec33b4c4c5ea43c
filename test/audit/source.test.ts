import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as reference from "../../.ci/reference.ts";
import { PAGE_PATH, renderPage } from "../../.ci/what-it-reads.ts";
import { loadTools } from "../../src/readers/tools.ts";
import { ROOT } from "../support/scratch.ts";
import { violations } from "./violations.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const filesIn = (folder, suffix) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => `${folder}/${name}`);

const facts = { page: await renderPage(), tools: (await loadTools(true)).tools.map(({ name }) => name) };

test("docs/what-it-reads.md is up to date (npm run docs)", () =>
  assert.equal(readFileSync(PAGE_PATH, "utf8"), facts.page));

test("so is docs/reference.md", async () => assert.equal(readFileSync(reference.PAGE, "utf8"), await reference.page()));

test("the source keeps to the layers, and uses only what that page explains", () => {
  const paths = [...filesIn("src", ".ts"), ...filesIn("bin", "js")];
  assert.ok(paths.length > 50);
  assert.deepEqual(
    paths.flatMap((path) => violations(path, read(path), facts).map((violation) => `${path}: ${violation}`)),
    [],
  );
});

const BREACHES = [
  ['import { request } from "node:https";', "unexplained module node:https"],
  ['await import("left-pad");', "unexplained module left-pad"],
  ["await import(name);", "a computed import"],
  ['import type { X } from "../commands/command.ts";', "an import against the layering: src/commands/command.ts"],
  ['import { add } from "../readers/kit/finding.ts";', "raw text above entries: src/readers/kit/finding.ts"],
  ["process.env.SURPRISE;", "unexplained variable SURPRISE"],
  ['machine.env("SURPRISE");', "unexplained variable SURPRISE"],
  ["const { env } = process;", "the environment is read outside the machine"],
  [
    'import { TOOLS } from "../tools.ts";',
    "an import against the layering: src/readers/tools.ts",
    "src/readers/kit/x.ts",
  ],
  [
    'import { open } from "./walker/open.ts";',
    "an import against the layering: src/readers/walker/open.ts",
    "src/readers/x.ts",
  ],
  ["let passes = 0;", "state at module level"],
  ["const known = new WeakMap<A, B>();", "state at module level"],
  ["export const two = () => 2;", "logic in the model", "src/model/x.ts"],
  ['if (tool === "vscode-tasks") {}', "a shared file names vscode-tasks"],
  ['get("CLAUDE_PLUGIN_ROOT");', "a shared file names claude", "src/analysis/x.ts"],
  ["fetch(url);", "fetch is used"],
  ["writeFileSync(path);", "writeFileSync is used"],
  ["spawnSync(program);", "spawnSync is used"],
];
for (const [source, violation, path = "src/output/x.ts"] of BREACHES) {
  test(`the audit catches ${source}`, () => assert.deepEqual(violations(path, source, facts), [violation]));
}

test("there is no runtime dependency, and three for development", () => {
  const { dependencies, devDependencies, bin } = JSON.parse(read("package.json"));
  assert.deepEqual(
    [dependencies, Object.keys(devDependencies), Object.keys(bin)],
    [undefined, ["@types/node", "tsx", "typescript"], ["gledach-snare"]],
  );
});

test("every link in the manual leads to a file and a heading", () => {
  for (const path of ["README.md", ...filesIn("docs", ".md")]) {
    for (const [, file, anchor] of read(path).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(path), file) : path;
      assert.ok(existsSync(join(ROOT, target)), `${path}: ${file}`);
      const headings =
        anchor &&
        read(target)
          .match(/^#+ .*/gm)
          .map((heading) =>
            heading
              .toLowerCase()
              .replace(/^#+ |[^\w -]/g, "")
              .replaceAll(" ", "-"),
          );
      assert.ok(!anchor || headings.includes(anchor), `${path}: ${file}#${anchor}`);
    }
  }
});
