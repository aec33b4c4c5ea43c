// The scan of a git revision is reused for other revisions in which the files that it read are the same.
// Tests that this happens, and that the result always equals a fresh scan.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, listChanges } from "../../src/compare/compare.ts";
import { ObjectStore } from "../../src/machine/git/objects/object-store.ts";
import { withGitProcesses } from "../../src/machine/git/process/sync-process.ts";
import { listEntries } from "../../src/scan/entries/order.ts";
import { createRevisionScanner, openRevision } from "../../src/scan/revisions/revision.ts";
import { countRounds, createRandom } from "../support/random.ts";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS, TASKS, task } from "../support/samples.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

const COMMANDS = [
  "sh a.sh",
  "node lib/main.js",
  'sh "steps/$STEP.sh"',
  "for f in steps/*.sh; do sh $f; done",
  "npm run go",
  "./b.sh",
];
/** The possible contents of each path. */
const CONTENTS = {
  [SETTINGS]: COMMANDS.map((command) => hook(command)),
  ".Claude/Settings.json": [hook("sh b.sh")],
  [`pkg/deep/${TASKS}`]: COMMANDS.map((command) => task(command)),
  "pkg/w.code-workspace": [{ tasks: task("sh ../a.sh") }],
  ".claude/skills/s/SKILL.md": ["Run !`sh a.sh`\n", "Nothing.\n"],
  ".husky/pre-commit": ["sh b.sh\n"],
  ".gitattributes": ["*.sh ident\n"],
  "a.sh": ["echo 1", ". ./b.sh", "echo $Id$", link("b.sh"), link("/etc/outside")],
  "b.sh": ["echo 1", "node lib/main.js"],
  "steps/one.sh": ["echo 1", "echo 2"],
  "steps/more/two.sh": ["echo 1"],
  "lib/main.js": ['require("./part")', "require(`./${process.argv[2]}`)"],
  "lib/part.js": ["1", "2"],
  "lib/part/index.js": ["3"],
  "package.json": [
    ...["1", "2"].map((version) => ({ version, scripts: { go: "sh a.sh" } })),
    { version: "1", scripts: { go: "sh b.sh" } },
    { scripts: { go: "sh a.sh" } },
    { scripts: { go: "echo", prego: "sh b.sh" } },
  ],
  "README.md": ["1", "2"],
  "docs/deep/page.md": ["1", "2"],
};

test("a revision that reuses an earlier scan has the same entries as a fresh scan", async () => {
  const { below, pick } = createRandom(13);
  const box = repository({ [SETTINGS]: hook("sh a.sh") });
  const trees = Array.from({ length: countRounds({ quick: 100, full: 150 }) }, () => {
    const path = pick(Object.keys(CONTENTS));
    box.write({ [path]: below(4) === 0 ? null : pick(CONTENTS[path]) });
    box.git("add", "-A");
    if (below(6) === 0 && box.git("ls-files", "-s", path).startsWith("100"))
      box.git("update-index", "--chmod=+x", path);
    return box.git("write-tree");
  });
  const host = world().machine;
  await withGitProcesses(async (startProcess) => {
    const objects = new ObjectStore(startProcess, box.project);
    for (const deep of [false, true]) {
      const scanRevision = createRevisionScanner({ objects, localMachine: host, deep });
      const scans = new Set();
      let [before, changed] = [undefined, 0];
      for (const tree of trees) {
        const [reused, fresh] = [
          await scanRevision(objects.listFiles(tree)),
          await openRevision(tree, objects, host).scan({ deep }),
        ];
        assert.deepEqual(listEntries(reused), listEntries(fresh), tree);
        if (before && listChanges(compare(before, fresh)).length > 0) changed++;
        scans.add(reused);
        before = fresh;
      }
      assert.ok(changed > 10 && scans.size < new Set(trees).size, `${changed} changes, ${scans.size} scans`);
    }
    objects.close();
  });
});

test("revisions that differ only in content that no hook reaches share one scan", async () => {
  const manifest = (version, go) => ({ "package.json": { version, scripts: { go } } });
  const box = repository({
    [SETTINGS]: hook("npm run go"),
    ...manifest("1", "node lib/main.js"),
    "lib/main.js": "1",
    "src/a.js": "1",
  });
  const edits = [
    {},
    { "src/a.js": "2" },
    { "src/new/b.js": "" },
    { "README.md": "" },
    { "src/a.js": null },
    manifest("2-next", "node lib/main.js"),
    { "lib/main.js": "2" },
    manifest("2-next", "true"),
  ];
  const trees = edits.map((edit) => box.git("rev-parse", `${box.commit(edit)}^{tree}`));
  await withGitProcesses(async (startProcess) => {
    const objects = new ObjectStore(startProcess, box.project);
    const scanRevision = createRevisionScanner({ objects, localMachine: world().machine, deep: true });
    const scans = [];
    for (const tree of trees) scans.push(await scanRevision(objects.listFiles(tree)));
    assert.deepEqual(
      scans.map((scan) => scans.indexOf(scan)),
      [0, 0, 0, 0, 0, 0, 6, 7],
    );
    objects.close();
  });
});
