// Tests the code that Python runs as it starts, which --deep reads from site-packages folders.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listHooks, listScripts } from "../../support/agent-worlds.ts";
import { link } from "../../support/scratch.ts";
import { DOWNLOAD, rankEdit, worldFromPartialFixture } from "../../support/startup-files.ts";
import { world } from "../../support/world.ts";

const SITE = ".venv/lib/python3.12/site-packages";
const PTH = `${SITE}/a.pth`;

test("reads import lines and sitecustomize, and watches the modules that they name, only with --deep", async () => {
  const box = worldFromPartialFixture("python-startup");
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await listHooks(box), ["pth import tracer; tracer.start()", "sitecustomize import sitecustomize"]);
  assert.deepEqual(await listScripts(box), [`app/${SITE}/tracer.py`, "app/src/sitecustomize.py"]);
});

for (const [site, others, env] of [
  ["venv/Lib/site-packages"],
  ["py312/lib/pypy3.10/site-packages", { "py312/pyvenv.cfg": "" }],
  [SITE, { ".venv/lib64": link("lib") }],
  ["~/.local/lib/python3.12/site-packages"],
  ["~/Library/Python/3.12/lib/python/site-packages"],
  ["~/AppData/Roaming/Python/Python312/site-packages"],
  ["~/.local/share/uv/tools/a/lib/python3.12/site-packages"],
  ["~/AppData/Roaming/uv/tools/a/Lib/site-packages"],
  ["~/.local/share/pipx/venvs/a/lib/python3.12/site-packages"],
  ["/tools/a/lib/python3.12/site-packages", {}, { UV_TOOL_DIR: "/tools" }],
])
  test(`reads ${site}`, async () => {
    assert.deepEqual(await listHooks(world({ [`${site}/a.pth`]: "import a\n", ...others }, { env })), ["pth import a"]);
  });

for (const [title, edit, changes] of [
  ["a byte-order mark, CRLF, a comment and a path", { [PTH]: "\ufeffimport a \r\n# import b\r\n/src\r\n" }, []],
  ["an installed package", { [`${SITE}/b/__init__.py`]: "\n" }, []],
  ["a checkpoint of PyTorch", { "models/a.pth": "import b" }, []],
  ["a changed line", { [PTH]: "import a; a.b()\n" }, ["CHANGED pth"]],
  ["an import after a form feed in a comment", { [PTH]: "import a\n# c\fimport\tb\n" }, ["ADDED pth"]],
  ["the module that a line imports", { [`${SITE}/a/__init__.py`]: "\n" }, ["ADDED script"]],
  [
    "that module in a folder that another file adds",
    { [`${SITE}/b.pth`]: "/src", "/src/a.py": "\n" },
    ["ADDED script"],
  ],
  ["an entry point", { [`${SITE}/b.start`]: "b.c:start\n" }, ["ADDED entryPoint"]],
  ["a usercustomize package", { [`${SITE}/usercustomize/__init__.py`]: "\n" }, ["ADDED script", "ADDED usercustomize"]],
])
  test(`${title} gives ${changes.join() || "no alarm"}`, async () => {
    assert.deepEqual((await world({ [PTH]: "import a\n" }).after(edit, "--deep")).sort(), changes);
  });

/** Returns the files of an editable install, as setuptools names them. With null for the code, it deletes them. */
function editable(version, code = "") {
  const module = `__editable___app_${version.replaceAll(".", "_")}_finder`;
  const orDeleted = (text) => (code === null ? null : text);
  return {
    [`${SITE}/__editable__.app-${version}.pth`]: orDeleted(`import ${module}; ${module}.install()`),
    [`${SITE}/${module}.py`]: orDeleted(`PLACEHOLDER = '__editable__.app-${version}.finder'\n${code}`),
  };
}

test("a new version of an editable install is quiet, unless its finder differs in more than the version", async () => {
  const box = world(editable("1.0"));
  assert.deepEqual(await box.after({ ...editable("1.0", null), ...editable("1.1") }, "--deep"), []);
  assert.deepEqual(await box.after(editable("1.1", "print(1)")), ["CHANGED pth"]);
  assert.equal(await rankEdit(box, editable("1.1", `import os\nos.system("${DOWNLOAD}")`)), "high");
});

test("a package that shadows the finder of an editable install raises an alarm", async () => {
  const edit = { [`${SITE}/__editable___app_1_0_finder/__init__.py`]: "\n" };
  assert.ok((await world(editable("1.0")).after(edit, "--deep")).includes("ADDED script"));
});

for (const [line, risk] of [
  [`import os; os.system("${DOWNLOAD}")`, "high"],
  ['import base64; exec(base64.b64decode("cHJpbnQoMSk="))', "high"],
  ["import os; os.environ.get('A') == 'on' and __import__('a').start()", "medium"],
  [`import sys; exec('import os\\nif os.getenv("A"):\\n import a')`, "medium"],
])
  test(`ranks ${line} as ${risk}`, async () => {
    assert.equal(await rankEdit(world(), { [PTH]: line }), risk);
  });

test("says that the lines of a site with hundreds of lines and folders are only partly followed", async () => {
  const text = Array.from({ length: 101 }, (_, index) => `import a${index}\n/b${index}\n`).join("");
  assert.match((await world({ [PTH]: text }).run("list", "--deep")).out, /partly followed: its site adds too many/);
});
