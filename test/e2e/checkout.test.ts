// diff sees what a checkout would, and the plugins that a repository publishes.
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

const NESTED = `{"a":"$Id:","b":{"c":"$","hooks":${HOOKS},"d":"$Id:"},"e":"$"}`;
/** UTF-16 of this text is the bytes of another, in UTF-8. */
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
  test(`a hook that only a checkout has is shown: ${name}`, () => {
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
  test(`what cannot be told is unreadable: ${attributes}`, () => {
    const box = repository({ [SETTINGS]: text });
    asTheyAre(box, { ".gitattributes": attributes });
    assert.match(last(box).join(), /^ADDED .claude\/settings.json: .gitattributes makes git rewrite it/);
  });
}

test("attributes that change nothing there are quiet", () => {
  const box = repository({ [SETTINGS]: NESTED, ".codex/hooks.json": hook("x") });
  asTheyAre(box, {
    ".gitattributes":
      "* ident\nsettings.json -ident\nhooks.json working-tree-encoding=SHIFT-JIS\n*.c working-tree-encoding=IBM037",
  });
  assert.deepEqual(last(box), []);
});

test("a script whose checkout cannot be told is still followed, and a clean tree is as its commit", () => {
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

test("a script in Git LFS is followed when the clone has it, and otherwise may load any code", () => {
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

test("settings in Git LFS speak whenever they change", () => {
  const box = repository({});
  for (const text of ["{}", "[]"]) {
    asTheyAre(box, { ".gitattributes": "*.json filter=lfs", [SETTINGS]: pointer(text) });
    assert.match(last(box).join(), /in Git LFS, and not in this clone/);
  }
});

test("names that are not UTF-8 are told apart", () => {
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

test("a file that differs only in case from one that runs is watched too", () => {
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
  ["below it, for two tools", "p/", { "p/.claude-plugin/plugin.json": {}, "p/.cursor-plugin/plugin.json": {} }],
  [
    "that only a marketplace lists",
    "all/p/",
    { ".claude-plugin/marketplace.json": { metadata: { pluginRoot: "all" }, plugins: [{ source: "p" }] } },
  ],
  ["that is an extension", "e/", { "e/gemini-extension.json": {} }],
]) {
  test(`diff --deep reads a plugin ${name}, and check does not`, () => {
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

test("a server that a marketplace gives one of its own plugins is read", () => {
  const listing = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source: "./p", mcpServers: { s: { command } } }] },
  });
  const box = repository({ ...listing("one"), "p/README.md": "" });
  box.commit(listing("two"));
  assert.deepEqual(last(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
});

test("so is one that it gives a plugin which is elsewhere", () => {
  const source = { source: "url", url: "https://example.invalid/p.git" };
  const listing = (command) => ({
    ".claude-plugin/marketplace.json": { plugins: [{ source, mcpServers: { s: { command } }, hooks: "./h.json" }] },
  });
  const box = repository(listing("one"));
  box.commit(listing("two"));
  assert.deepEqual(last(box, "--deep"), ["CHANGED .claude-plugin/marketplace.json: two"]);
  assert.equal(box.json("diff", "HEAD^", "HEAD", "--deep").entries.length, 1);
});
