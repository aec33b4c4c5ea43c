// Tests that `diff` reads files as git would check them out, and reads the plugins that a repository publishes.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { repository } from "../support/repository.ts";
import { hook, SETTINGS } from "../support/samples.ts";

const HOOKS = JSON.stringify(hook("planted").hooks);
const last = (box, ...flags) =>
  box.changes("HEAD^", "HEAD", ...flags).map((line) => line.replace(/: \d+ (?:bytes|files?)\b.*/, ""));

/** Commits the files byte for byte, whatever .gitattributes says. */
function asTheyAre(box, files) {
  box.write({ ".git/info/attributes": "* -text -ident !working-tree-encoding !filter\n" });
  box.commit(files);
  box.write({ ".git/info/attributes": null });
}

/** Valid JSON whose `hooks` key is nested, but becomes top-level when git's `ident` attribute expands `$Id:...$`. */
const NESTED = `{"a":"$Id:","b":{"c":"$","hooks":${HOOKS},"d":"$Id:"},"e":"$"}`;
/** Returns the string whose UTF-16 encoding has the same bytes as `text` in UTF-8. */
const widened = (text) => Buffer.from(text.padEnd(text.length + (text.length % 2))).toString("utf16le");

for (const [name, files] of [
  ["ident", { ".gitattributes": "*.json ident", [SETTINGS]: NESTED }],
  [
    "ident by a macro, in a quoted pattern",
    { ".gitattributes": "[attr]m ident", ".claude/.gitattributes": '"/s\\145ttings.json" m', [SETTINGS]: NESTED },
  ],
  [
    "UTF-16",
    { ".gitattributes": ".claude/** working-tree-encoding=UTF-16LE", [SETTINGS]: widened(`{"hooks":${HOOKS}}`) },
  ],
]) {
  test(`diff reports a hook that appears only when git rewrites the file on checkout: ${name}`, () => {
    const box = repository({});
    asTheyAre(box, files);
    assert.deepEqual(last(box), [`ADDED ${SETTINGS}: planted`]);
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
  ["*.JSON ident", NESTED],
  ["*.json ident", NESTED.replace('"b":', ' "b": ')],
]) {
  test(`diff reports a settings file as unreadable if its checked-out content cannot be predicted: ${attributes}`, () => {
    const box = repository({ [SETTINGS]: text });
    asTheyAre(box, { ".gitattributes": attributes });
    assert.match(last(box).join(), /^ADDED .claude\/settings.json: .gitattributes makes git rewrite it/);
  });
}

test("diff reports nothing for attributes that do not alter a settings file", () => {
  const box = repository({ [SETTINGS]: NESTED, ".codex/hooks.json": hook("x") });
  asTheyAre(box, {
    ".gitattributes":
      "* ident\nsettings.json -ident\nhooks.json working-tree-encoding=SHIFT-JIS\n*.c working-tree-encoding=IBM037",
  });
  assert.deepEqual(last(box), []);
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
  assert.deepEqual([last(box, "--deep"), box.changes("HEAD", "--deep")], [["CHANGED b.sh"], []]);
  box.write({ "c.ps1": Buffer.from("\ufeffWrite-Host 2\r\n", "utf16le") });
  assert.match(box.changes("HEAD", "--deep").join(), /^CHANGED c.ps1/);
});

const idOf = (text) => createHash("sha256").update(text).digest("hex");
const pointer = (text) =>
  `version https://git-lfs.example.invalid/spec/v1\noid sha256:${idOf(text)}\nsize ${text.length}\n`;

test("a script in Git LFS is followed if the clone has it, and otherwise its whole folder is watched", () => {
  const text = 'require("./lib/a")';
  const box = repository({});
  asTheyAre(box, {
    ".gitattributes": "run.js filter=lfs",
    [SETTINGS]: hook("node run.js"),
    "run.js": pointer(text),
    "lib/a.js": "",
    "lib/b.js": "",
  });
  asTheyAre(box, { "lib/a.js": "1" });
  assert.deepEqual(last(box, "--deep"), ["CHANGED ./"]);
  box.write({ "run.js": text });
  assert.deepEqual([last(box, "--deep"), box.changes("HEAD", "--deep")], [["CHANGED lib/a.js"], []]);
  const id = idOf(text);
  box.write({ "run.js": pointer(text), [`.git/lfs/objects/${id.slice(0, 2)}/${id.slice(2, 4)}/${id}`]: text });
  assert.deepEqual(last(box, "--deep"), ["CHANGED lib/a.js"]);
  asTheyAre(box, { "run.js": pointer("other") });
  assert.match(
    box.run("diff", "HEAD^", "HEAD", "--deep", "--patch").out,
    /no patch is shown: the file is in Git LFS, and not in this clone/,
  );
});

test("diff reports every change to a settings file in Git LFS", () => {
  const box = repository({});
  for (const text of ["{}", "[]"]) {
    asTheyAre(box, { ".gitattributes": "*.json filter=lfs", [SETTINGS]: pointer(text) });
    assert.match(last(box).join(), /in Git LFS, and not in this clone/);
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
  assert.deepEqual(last(box, "--deep"), ["CHANGED d/\\u{DCFE}"]);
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
    assert.match(last(box, "--deep").join(), new RegExp(`^ADDED ${path}$`, "i"));
  }
});

const RUN = hook('sh "${CLAUDE_PLUGIN_ROOT}/run.sh"; sh "$CLAUDE_PROJECT_DIR/theirs.sh"');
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
      [`${root}hooks/hooks.json`]: RUN,
      [`${root}run.sh`]: "",
      [`${root}theirs.sh`]: "",
    });
    box.commit({ [`${root}run.sh`]: "1", [`${root}theirs.sh`]: "1", [`${root}README.md`]: "1" });
    assert.deepEqual([last(box, "--deep"), last(box)], [[`CHANGED ${root}run.sh`], []]);
    assert.deepEqual(box.json("list", "--deep").entries, []);
  });
}

test("diff --deep reads an MCP server that a marketplace defines for a plugin in the same repository", () => {
  const listing = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source: "./p", mcpServers: { s: { command } } }] },
  });
  const box = repository({ ...listing("one"), "p/README.md": "" });
  box.commit(listing("two"));
  assert.deepEqual(last(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
});

test("diff --deep reads an MCP server that a marketplace defines for a plugin in another repository", () => {
  const source = { source: "url", url: "https://example.invalid/p.git" };
  const listing = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source, mcpServers: { s: { command } }, hooks: "./h.json" }] },
  });
  const box = repository(listing("one"));
  box.commit(listing("two"));
  assert.deepEqual(last(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
  assert.equal(box.json("diff", "HEAD^", "HEAD", "--deep").entries.length, 1);
});
