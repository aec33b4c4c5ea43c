// Checks the structure of the source, and that the manual matches it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as reference from "../../.ci/reference.ts";
import { PAGE_PATH, renderPage } from "../../.ci/what-it-reads.ts";
import { loadTools } from "../../src/readers/tools.ts";
import { ROOT } from "../support/scratch.ts";
import { findFoldersInCycles, listImports } from "./imports.ts";
import { findViolations } from "./violations.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const listFiles = (folder, suffix) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => name.endsWith(suffix))
    .map((name) => `${folder}/${name}`);

const facts = { page: await renderPage(), tools: (await loadTools(true)).tools.map(({ name }) => name) };

test("docs/what-it-reads.md is up to date (npm run docs)", () =>
  assert.equal(readFileSync(PAGE_PATH, "utf8"), facts.page));

test("docs/reference.md is up to date (npm run docs)", async () =>
  assert.equal(readFileSync(reference.PAGE_PATH, "utf8"), await reference.renderPage()));

const sources = Object.fromEntries(
  [...listFiles("src", ".ts"), ...listFiles("bin", "js")].map((path) => [path, read(path)]),
);

test("the source keeps to its layers, and uses only the modules and variables that the manual lists", () => {
  assert.ok(Object.keys(sources).length > 50);
  const violations = Object.entries(sources).flatMap(([path, text]) =>
    findViolations(path, text, facts).map((violation) => `${path}: ${violation}`),
  );
  assert.deepEqual(violations, []);
});

test("the code for signals is imported only on demand, so a check with no change does not load it", () => {
  const isAboutSignals = (path) => /^src\/(?:risk|rank)\//.test(path);
  const importers = Object.entries(sources).filter(([path, text]) => {
    const withoutLazyImports = text.replace(/import type [^;]*;|import\("[^"]*"\)/g, "");
    return !isAboutSignals(path) && listImports(path, withoutLazyImports).files.some(isAboutSignals);
  });
  assert.deepEqual(
    importers.map(([path]) => path),
    [],
  );
});

test("no import cycle crosses a folder", () => assert.deepEqual(findFoldersInCycles(sources), []));

test("the audit catches a cycle between a folder and its subfolder, even through types and different files", () => {
  const cyclic = {
    "src/a/one.ts": 'import { x } from "./b/two.ts"; import { y } from "./three.ts";',
    "src/a/b/two.ts": 'import type { Z } from "../three.ts";',
    "src/c/four.ts": 'import { x } from "../a/one.ts";',
  };
  assert.deepEqual(findFoldersInCycles(cyclic), ["src/a", "src/a/b"]);
});

const SAFE_OUTSIDE = "Safe text is made outside redact/";
const BAD_SOURCES = [
  ['import { request } from "node:https";', "undocumented module node:https"],
  ['await import("left-pad");', "undocumented module left-pad"],
  ["await import(name);", "a computed import"],
  ["export {};", "a folder that is in no layer", "src/utils/x.ts"],
  ['import type { X } from "../cli/main.ts";', "an import from a higher layer: src/cli/main.ts", "src/workflows/x.ts"],
  [
    'import { x } from "../tools.ts";',
    "an import from a higher layer: src/readers/tools.ts",
    "src/readers/shared/x.ts",
  ],
  ['import { x } from "../scan/scan.ts";', "an import from a higher layer: src/scan/scan.ts", "src/readers/x.ts"],
  ['import { x } from "../readers/api/finding.ts";', "an import of unredacted text: src/readers/api/finding.ts"],
  ['import type { Stream } from "../machine/terminal.ts";', "the terminal is used outside cli/", "src/workflows/x.ts"],
  ["show(text as Safe);", SAFE_OUTSIDE],
  ["show(text as undefined | Safe);", SAFE_OUTSIDE],
  ["show(texts as Map<string, Safe>);", SAFE_OUTSIDE],
  ["function isFine(text: string): text is Safe {}", SAFE_OUTSIDE],
  ["process.env.SURPRISE;", "undocumented variable SURPRISE"],
  ['machine.env("SURPRISE");', "undocumented variable SURPRISE"],
  ["const { env } = process;", "the environment is read outside the machine"],
  ["let passes = 0;", "state at module level"],
  ["const known = new WeakMap<A, B>();", "state at module level"],
  ["export const two = () => 2;", "logic in the model", "src/model/x.ts"],
  ['if (tool === "vscode-tasks") {}', "a shared file names vscode-tasks"],
  ['get("CLAUDE_PLUGIN_ROOT");', "a shared file names claude", "src/analysis/x.ts"],
  ["fetch(url);", "fetch is used"],
  ["console.log(text);", "console is used"],
  ["writeFileSync(path);", "writeFileSync is used"],
  ["spawnSync(program);", "spawnSync is used"],
];
for (const [source, violation, path = "src/output/x.ts"] of BAD_SOURCES) {
  test(`the audit catches ${source}`, () => assert.deepEqual(findViolations(path, source, facts), [violation]));
}

test("there is no runtime dependency, and three for development", () => {
  const { dependencies, devDependencies, bin } = JSON.parse(read("package.json"));
  assert.deepEqual(
    [dependencies, Object.keys(devDependencies), Object.keys(bin)],
    [undefined, ["@types/node", "tsx", "typescript"], ["gledach-snare"]],
  );
});

test("every link in the manual leads to a file and a heading", () => {
  for (const path of ["README.md", ...listFiles("docs", ".md")]) {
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
