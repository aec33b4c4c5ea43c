// Tests the less direct ways in which a script names the file that it runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listWatchedCode } from "../support/watched-scripts.ts";

const shell = (text) => ["bash t/m.sh", { "t/m.sh": text }];
const node = (text) => ["node t/m.js", { "t/m.js": text }];
const python = (text) => ["python3 m.py", { "m.py": text }];
const deno = (options, name, files) => [`deno run ${options} t/m.js`, { "t/m.js": `import "${name}"`, ...files }];
const start = (text) => node(`const cp = require("child_process"); ${text}`);

/** Each row is a command with its files, and the file that it comes to run. */
const CASES = [
  [shell("cd t; cd -; sh x"), "x"],
  [shell('cd t; cd ..; cd "$OLDPWD"; sh x'), "t/x"],
  [shell("cd t; sh ~-/x"), "x"],
  [shell('pushd t; cd "$CLAUDE_PROJECT_DIR/t"; popd; sh x'), "x"],
  [shell("CDPATH=lib; cd in; sh x"), "lib/in/x"],
  [shell("cp x.in out; sh out"), "x.in"],
  [shell("ln -s x.in t; sh t/x.in"), "x.in"],
  [shell("cat x.in | tee out; sh out"), "x.in"],
  [shell("exec < x; sh"), "x"],
  [shell('alias check="sh x"'), "x"],
  [shell('declare -A steps=([a]=lib/x); sh "${steps[a]}"'), "lib/x"],
  [shell('true 2> "$(sh x)"'), "x"],
  [["t/go.cmd x", { "t/go.cmd": ':; exec sh "$(dirname "$0")/$1"\n@echo off\nbash "%~dp0%1"\n' }], "t/x"],
  [["t/make x", { "t/make": '#!/bin/sh\n. "t/$1"' }], "t/x"],

  [node('createRequire(import.meta.url)("../x")'), "x.js"],
  [node('import { createRequire as make } from "module"; make(import.meta.url)("../x")'), "x.js"],
  [node('import { createRequire as make } from "module"; const load = make(import.meta.url); load("../x")'), "x.js"],
  [node('const load = createRequire(process.cwd() + "/lib/a.js"); load("./x")'), "lib/x.js"],
  [node('require?.("../x")'), "x.js"],
  [node('require.call(null, "../x")'), "x.js"],
  [node('module.paths.push("lib"); require("x")'), "lib/x.js"],
  [["node m.js", { "m.js": 'require("./lib/")', "lib.js": "" }], "lib/index.js"],
  [["node lib/m.js", { "lib/m.js": 'require(".")', "lib.js": "" }], "lib/index.js"],
  [start('cp.spawn("sh x", [], { shell: true })'), "x"],
  [start('cp.execSync("x", { env: { PATH: "lib" + path.delimiter + process.env.PATH } })'), "lib/x"],
  [start('process.env.NODE_OPTIONS = "-r ./x"; cp.execSync("npm -v")'), "x.js"],

  [deno("", "x", { "deno.json": { imports: { x: "./lib/x.ts" } } }), "lib/x.ts"],
  [deno("", "@/x.ts", { "deno.jsonc": '// Comment\n{ "imports": { "@/": "./lib/" } }' }), "lib/x.ts"],
  [deno("", "npm:x", { "deno.json": { scopes: { "./t/": { "npm:x": "./x.ts" } } } }), "x.ts"],
  [
    deno("", "x", { "deno.json": { importMap: "lib/map.json" }, "lib/map.json": { imports: { x: "./x.ts" } } }),
    "lib/x.ts",
  ],
  [deno("", "node:fs", { "deno.json": { imports: { "node:fs": "./x.ts" } } }), "x.ts"],
  [deno("", "x", { "deno.json": '\ufeff{\r\n"imports": { "x": "./x.ts" }\r\n}' }), "x.ts"],
  [deno("--import-map=map.json", "x", { "map.json": { imports: { x: "./x.ts" } } }), "x.ts"],
  [deno("-c lib/d.json", "x", { "lib/d.json": { imports: { x: "./x.ts" } } }), "lib/x.ts"],

  [python('os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")'), "shop/settings.py"],
  [python('uvicorn.run("web:app")'), "web.py"],
  [python('app.config.from_object("shop.config.Production")'), "shop/config.py"],
  [["DJANGO_SETTINGS_MODULE=shop.settings django-admin check", {}], "shop/settings.py"],
  [["django-admin check --settings=shop.settings", {}], "shop/settings.py"],
  [["gunicorn 'shop:create_app()'", {}], "shop/__init__.py"],
  [python('runpy.run_path("lib")'), "lib/__main__.py"],
  [python('runpy.run_module("lib")'), "lib/__main__.py"],
  [python('importlib.import_module(".x", package="lib")'), "lib/x.py"],
  [python('__import__("lib", fromlist=["x"])'), "lib/x.py"],
  [python('import sys\nsys.path = ["lib"] + sys.path\nimport x'), "lib/x.py"],
  [python('import subprocess\nsubprocess.run(("sh", "x"))'), "x"],
  [python('import subprocess\nenv["PYTHONPATH"] = "lib"\nsubprocess.run(["python3", "-m", "x"], env=env)'), "lib/x.py"],
  [python('import os\nos.system("sh %s/%s" % ("lib", "x"))'), "lib/x"],
  [python('__import__("os").system("sh {}".format("x"))'), "x"],
];
for (const [[command, files], file] of CASES)
  test(`${command} reaches ${file}, given ${JSON.stringify(Object.values(files))}`, async () => {
    const watched = await listWatchedCode(command, { ...files, [file]: "" });
    assert.ok(watched.includes(file), watched.join(" "));
  });

test("a name that only looks like a Python module is not followed", async () => {
  const files = { "m.py": 'getLogger("shop.web"); task("test:unit")', "shop/web.py": "", "test/__init__.py": "" };
  assert.deepEqual(await listWatchedCode("python3 m.py", files), ["m.py"]);
});

test("a hook is partly followed if Django loads its applications, or a shell runs a file that is not found", async () => {
  assert.deepEqual(await listWatchedCode(...python("execute_from_command_line(sys.argv)")), ["?m.py", "m.py"]);
  assert.deepEqual(await listWatchedCode(...shell('. "$DATA/profile"')), ["?t/m.sh", "t/m.sh"]);
});
