// Tests that `diff` reads files as git would check them out, and reads the plugins that a repository publishes.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";

const HOOKS = JSON.stringify(hook("planted").hooks);
const diffLastCommit = (box, ...flags) =>
  box.changes("HEAD^", "HEAD", ...flags).map((line) => line.replace(/: \d+ (?:bytes|files?)\b.*/, ""));

/** Commits the files byte for byte, whatever .gitattributes says. */
function commitVerbatim(box, files) {
  box.write({ ".git/info/attributes": "* -text -ident !working-tree-encoding !filter\n" });
  box.commit(files);
  box.write({ ".git/info/attributes": null });
}

/** Valid JSON whose `hooks` key is nested, but becomes top-level when git's `ident` attribute expands `$Id:...$`. */
const NESTED_HOOKS = `{"a":"$Id:","b":{"c":"$","hooks":${HOOKS},"d":"$Id:"},"e":"$"}`;
/** Returns the string whose UTF-16 encoding has the same bytes as `text` in UTF-8. */
const reinterpretAsUtf16 = (text) => Buffer.from(text.padEnd(text.length + (text.length % 2))).toString("utf16le");

for (const [name, files] of [
  ["ident", { ".gitattributes": "*.json ident", [SETTINGS]: NESTED_HOOKS }],
  [
    "ident by a macro, in a quoted pattern",
    { ".gitattributes": "[attr]m ident", ".claude/.gitattributes": '"/s\\145ttings.json" m', [SETTINGS]: NESTED_HOOKS },
  ],
  [
    "UTF-16",
    {
      ".gitattributes": ".claude/** working-tree-encoding=UTF-16LE",
      [SETTINGS]: reinterpretAsUtf16(`{"hooks":${HOOKS}}`),
    },
  ],
]) {
  test(`diff reports a hook that appears only when git rewrites the file on checkout: ${name}`, () => {
    const box = repository({});
    commitVerbatim(box, files);
    assert.deepEqual(diffLastCommit(box), [`ADDED ${SETTINGS}: planted`]);
    box.git("clone", "-q", ".", "../clone");
    assert.deepEqual(
      box.json("list", "../clone").entries.map(({ line }) => line),
      ["planted"],
    );
    assert.equal(box.run("diff", "-C", "../clone", "HEAD").code, 0);
  });
}

for (const [attributes, text] of [
  ["*.json working-tree-encoding=SHIFT-JIS", '{"a":"\u8868"}'],
  ["*.json working-tree-encoding=IBM037", "{}"],
  ["*.JSON ident", NESTED_HOOKS],
  ["*.json ident", NESTED_HOOKS.replace('"b":', ' "b": ')],
]) {
  test(`diff reports a settings file as unreadable if its checked-out content cannot be predicted: ${attributes}`, () => {
    const box = repository({ [SETTINGS]: text });
    commitVerbatim(box, { ".gitattributes": attributes });
    assert.match(diffLastCommit(box).join(), /^ADDED .claude\/settings.json: .gitattributes makes git rewrite it/);
  });
}

test("diff reports nothing for attributes that do not alter a settings file", () => {
  const box = repository({ [SETTINGS]: NESTED_HOOKS, ".codex/hooks.json": hook("x") });
  commitVerbatim(box, {
    ".gitattributes":
      "* ident\nsettings.json -ident\nhooks.json working-tree-encoding=SHIFT-JIS\n*.c working-tree-encoding=IBM037",
  });
  assert.deepEqual(diffLastCommit(box), []);
});

test("diff follows a script whose checked-out content cannot be predicted, and finds no change in a clean working tree", () => {
  const box = repository({
    ".gitattributes": "a.sh working-tree-encoding=SHIFT-JIS\n*.ps1 text working-tree-encoding=UTF-16LE-BOM eol=crlf",
    [SETTINGS]: hook("sh a.sh; pwsh c.ps1"),
    "a.sh": Buffer.from("# \x93\xfa\nsh b.sh\n", "latin1"),
    "b.sh": "",
    "c.ps1": Buffer.from("\ufeffWrite-Host 1\r\n", "utf16le"),
  });
  box.commit({ "b.sh": "1" });
  assert.deepEqual([diffLastCommit(box, "--deep"), box.changes("HEAD", "--deep")], [["CHANGED b.sh"], []]);
  box.write({ "c.ps1": Buffer.from("\ufeffWrite-Host 2\r\n", "utf16le") });
  assert.match(box.changes("HEAD", "--deep").join(), /^CHANGED c.ps1/);
});

const computeLfsId = (text) => createHash("sha256").update(text).digest("hex");
const lfsPointer = (text) =>
  `version https://git-lfs.example.invalid/spec/v1\noid sha256:${computeLfsId(text)}\nsize ${text.length}\n`;

test("a script in Git LFS is followed if the clone has it, and otherwise its whole folder is watched", () => {
  const text = 'require("./lib/a")';
  const box = repository({});
  commitVerbatim(box, {
    ".gitattributes": "run.js filter=lfs",
    [SETTINGS]: hook("node run.js"),
    "run.js": lfsPointer(text),
    "lib/a.js": "",
    "lib/b.js": "",
  });
  commitVerbatim(box, { "lib/a.js": "1" });
  assert.deepEqual(diffLastCommit(box, "--deep"), ["CHANGED ./"]);
  box.write({ "run.js": text });
  assert.deepEqual([diffLastCommit(box, "--deep"), box.changes("HEAD", "--deep")], [["CHANGED lib/a.js"], []]);
  const id = computeLfsId(text);
  box.write({ "run.js": lfsPointer(text), [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: text });
  assert.deepEqual(diffLastCommit(box, "--deep"), ["CHANGED lib/a.js"]);
  commitVerbatim(box, { "run.js": lfsPointer("other") });
  assert.match(
    box.run("diff", "HEAD^", "HEAD", "--deep", "--patch").out,
    /no patch is shown: the file is in Git LFS, and not in this clone/,
  );
});

test("diff reports every change to a settings file in Git LFS", () => {
  const box = repository({});
  for (const text of ["{}", "[]"]) {
    commitVerbatim(box, { ".gitattributes": "*.json filter=lfs", [SETTINGS]: lfsPointer(text) });
    assert.match(diffLastCommit(box).join(), /in Git LFS, and not in this clone/);
  }
});

test("diff distinguishes file names that are not valid UTF-8", () => {
  const box = repository({ [SETTINGS]: hook('for f in d/*; do sh "$f"; done'), "d/a.sh": "" });
  const write = (byte, text) => writeFileSync(Buffer.concat([Buffer.from(`${box.project}/d/`), Buffer.of(byte)]), text);
  write(0xfe, "1");
  write(0xff, "1");
  box.commit({});
  write(0xfe, "2");
  assert.deepEqual(box.changes("HEAD", "--deep").length, 1);
  box.commit({});
  assert.deepEqual(diffLastCommit(box, "--deep"), ["CHANGED d/\\u{DCFE}"]);
});

test("diff reports a new file whose path differs only in letter case from one that a hook runs", () => {
  const box = repository({
    [SETTINGS]: hook("node t/run.js; npm test"),
    "t/run.js": 'require("./a"); require("./b")',
    "t/a.js": "",
    "package.json": {},
  });
  for (const [path, text = "1"] of [
    ["t/RUN.js"],
    ["T/a.js"],
    ["T/b.js"],
    ["Package.json", { scripts: { test: "x" } }],
  ]) {
    box.commit({ [path]: text });
    assert.match(diffLastCommit(box, "--deep").join(), new RegExp(`^ADDED ${path}$`, "i"));
  }
});

const PLUGIN_HOOK = hook('sh "${CLAUDE_PLUGIN_ROOT}/run.sh"; sh "$CLAUDE_PROJECT_DIR/theirs.sh"');
for (const [name, root, files] of [
  ["at the root", "", { ".claude-plugin/plugin.json": {} }],
  [
    "in a subfolder, with manifests for two tools",
    "p/",
    { "p/.claude-plugin/plugin.json": {}, "p/.cursor-plugin/plugin.json": {} },
  ],
  [
    "that only a marketplace lists",
    "all/p/",
    { ".claude-plugin/marketplace.json": { metadata: { pluginRoot: "all" }, plugins: [{ source: "p" }] } },
  ],
  ["that is a Gemini extension", "e/", { "e/gemini-extension.json": {} }],
]) {
  test(`diff --deep reads a plugin ${name}, and a scan of the folder does not`, () => {
    const box = repository({
      ...files,
      [`${root}hooks/hooks.json`]: PLUGIN_HOOK,
      [`${root}run.sh`]: "",
      [`${root}theirs.sh`]: "",
    });
    box.commit({ [`${root}run.sh`]: "1", [`${root}theirs.sh`]: "1", [`${root}README.md`]: "1" });
    assert.deepEqual([diffLastCommit(box, "--deep"), diffLastCommit(box)], [[`CHANGED ${root}run.sh`], []]);
    assert.deepEqual(box.json("list", "--deep").entries, []);
  });
}

test("diff --deep reads an MCP server that a marketplace defines for a plugin in the same repository", () => {
  const marketplace = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source: "./p", mcpServers: { s: { command } } }] },
  });
  const box = repository({ ...marketplace("one"), "p/README.md": "" });
  box.commit(marketplace("two"));
  assert.deepEqual(diffLastCommit(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
});

test("diff --deep reads an MCP server that a marketplace defines for a plugin in another repository", () => {
  const source = { source: "url", url: "https://example.invalid/p.git" };
  const marketplace = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source, mcpServers: { s: { command } }, hooks: "./h.json" }] },
  });
  const box = repository(marketplace("one"));
  box.commit(marketplace("two"));
  assert.deepEqual(diffLastCommit(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
  assert.equal(box.json("diff", "HEAD^", "HEAD", "--deep").entries.length, 1);
});
