// Tests that the files which a hook's program loads by itself are watched, and that ordinary work beside them is quiet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hook, SETTINGS } from "../support/samples.ts";
import { listWatchedCode } from "../support/watched-scripts.ts";
import { world } from "../support/world.ts";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));
const SCRIPTS = empty("a.sh", "b.sh", "a.js", "a.py", "src/app.js");
const MISE = `[tools]
node = "22"
[tasks]
quick = "sh b.sh"
[tasks.lint]
alias = "l"
depends = ["gen:*"]
run = ["sh a.sh", "echo done"]
sources = ["src/app.js"]
[tasks."gen:types"]
run = "node {{config_root}}/a.js"
`;
const LINT = ["a.js", "a.sh", 'mise.toml#[tasks."gen:types"]', "mise.toml#[tasks.lint]"];
const ESLINT = empty("eslint.config.js");

/** Each case is `[command, files, expected]`. support/watched-scripts.ts explains the notation of `expected`. */
const CASES = {
  "watches the task that is called, with those that it depends on": [
    ["mise run lint", { "mise.toml": MISE }, LINT],
    ["mise l", { "mise.toml": MISE }, LINT],
    ["mise run lint", { "mise.toml": `\ufeff# tasks\n${MISE}`.replaceAll("\n", "\r\n") }, LINT],
    [
      "mise -C d run -j 2 x",
      { "d/.config/mise.toml": 'tasks.x = "sh x"', "d/x": "" },
      ["d/.config/mise.toml#[tasks.x]", "d/x"],
    ],
    [
      "mise run x",
      { "~/.config/mise/config.toml": 'tasks.x = "mise run x"' },
      ["~/.config/mise/config.toml#[tasks.x]"],
    ],
    ["mise run version", { "mise.toml": 'tasks.version = "true"' }, ["mise.toml#[tasks.version]"]],
    ["mise exec -- echo lint; mise install", { "mise.toml": MISE }, []],
    ["mise run", { ".mise.toml": 'tasks = { default = "true", x = "true" }' }, [".mise.toml#[tasks.default]"]],
    [
      'mise run "$TASK"',
      { "mise.toml": 'tasks = { x = "true", y = "true" }' },
      ["mise.toml#[tasks.x]", "mise.toml#[tasks.y]"],
    ],
    [
      "mise run db:seed",
      { ".mise/tasks/db/seed.sh": '#MISE depends=["x"]', ...empty(".mise/tasks/x", ".mise/tasks/y") },
      [".mise/tasks/db/seed.sh", ".mise/tasks/x"],
    ],
    [
      "mise run x",
      { "mise.toml": 'task_config.includes = ["t.toml"]', "t.toml": 'x = "sh a.sh"\ny = "sh b.sh"' },
      ["a.sh", "mise.toml#[task_config]", "t.toml#[x]"],
    ],
    [
      "composer lint",
      { "composer.json": { scripts: { lint: ["@cs", "@php x.php"], cs: "true", y: "true" } }, "x.php": "" },
      ["composer.json#[scripts.cs]", "composer.json#[scripts.lint]", "x.php"],
    ],
    [
      "composer install",
      { "composer.json": { scripts: { "post-install-cmd": "A\\B::run", y: "true" } } },
      ["?composer.json", "composer.json#[scripts.post-install-cmd]"],
    ],
    [
      "uv run poe all",
      { "pyproject.toml": '[tool.poe.tasks]\nall = ["x"]\nx.script = "a:main"\ny = "true"' },
      ["a.py", "pyproject.toml#[tool.poe.tasks.all]", "pyproject.toml#[tool.poe.tasks.x]"],
    ],
    [
      "pdm run x",
      { "pyproject.toml": '[tool.pdm.scripts]\nx = "true"\npre_x = "true"\ny = "true"' },
      ["pyproject.toml#[tool.pdm.scripts.pre_x]", "pyproject.toml#[tool.pdm.scripts.x]"],
    ],
    ["hatch run ci:x", { "hatch.toml": 'envs.ci.scripts.x = "sh a.sh"' }, ["a.sh", "hatch.toml#[envs.ci.scripts.x]"]],
    ["pixi run x", { "pixi.toml": 'tasks.x = { cmd = "sh x", cwd = "d" }', "d/x": "" }, ["d/x", "pixi.toml#[tasks.x]"]],
    ["pipenv run x", { Pipfile: '[scripts]\nx = "sh a.sh"' }, ["Pipfile#[scripts.x]", "a.sh"]],
    [
      "npx lint-staged",
      { ".lintstagedrc": "---\r\n'*.js':\r\n  - eslint\r\n", ...ESLINT },
      [".lintstagedrc#[*]", "eslint.config.js"],
    ],
    [
      "vp run x",
      { "package.json": { scripts: { x: "true" } }, "vite.config.ts": "" },
      ["package.json#x", "vite.config.ts"],
    ],
  ],
  "finds a task by any of its names, or says that it did not": [
    [
      "composer -d api cs",
      { "api/composer.json": { scripts: { x: "true", y: "true" }, "scripts-aliases": { x: ["cs"] } } },
      ["api/composer.json#[scripts.x]"],
    ],
    ["mise run //web:x", { "web/mise.toml": 'tasks.x = "true"' }, ["web/mise.toml#[tasks.x]"]],
    [
      "mise run x",
      { "mise.toml": 'tasks = { x.depends = ["t{a,b}"], ta = "true", tc = "true" }' },
      ["mise.toml#[tasks.ta]", "mise.toml#[tasks.x]"],
    ],
    [
      "cargo xtask",
      { ".cargo/config": 'alias.xtask = "run -p x --"', ...empty("Cargo.toml", "x/Cargo.toml", "x/src/main.rs") },
      [".cargo/config#[alias.xtask]", "x/{src/main.rs}"],
    ],
    ["mise install", { "mise.toml": 'tasks.install = "true"' }, []],
    ["mise run missing", { "mise.toml": MISE }, ["?command"]],
  ],
  "watches a bundler's config, and its entry files only if the bundle is run": [
    ["tsup src/app.js --dts", empty("tsup.config.ts"), ["tsup.config.ts"]],
    ["esbuild src/app.js --bundle --outfile=out.js; bun build a.js", {}, []],
    ["rollup src/app.js -p ./a.js", {}, ["a.js"]],
    ["esbuild a.js --bundle --outfile=out.js && node out.js", {}, ["a.js"]],
    ["npx tsup a.js && node dist/a.cjs", {}, ["a.js"]],
  ],
  "follows the commands in VBScript and AppleScript": [
    ["wscript x.vbs", { "x.vbs": 'shell.Run "node " & Chr(34) & "src\\app" & """", 0\r\n' }, ["src/app.js", "x.vbs"]],
    [`osascript -e 'do shell script "cd src && node \\"app\\" " & name'`, {}, ["src/app.js"]],
  ],
  "watches the files of other task runners and environment loaders": [
    [
      "hk run check",
      { "hk.pkl": 'amends "base.pkl"\ncheck = "./a.sh"', "base.pkl": "" },
      ["a.sh", "base.pkl", "hk.pkl"],
    ],
    ["task x", { "Taskfile.yml": "includes: {d: ./d/more.yaml}", "d/more.yaml": "" }, ["Taskfile.yml", "d/more.yaml"]],
    [
      "direnv export bash",
      { ".envrc": "use flake\nsource_env vars", ...empty("flake.nix", "vars") },
      [".envrc", "flake.nix", "vars"],
    ],
    ["direnv exec d true; direnv status", empty("d/.envrc"), ["d/.envrc"]],
    ["mise env", { "mise.toml": '[env]\n_.source = "vars"\nMODE = "dev"', vars: "" }, ["vars"]],
    ["mise env", { "mise.toml": '[[env]]\nNODE_OPTIONS = "-r ./a.js"' }, ["a.js", "mise.toml#NODE_OPTIONS"]],
    ["mise env", { "mise.toml": `env.V = "{{ exec(command='sh a.sh') }}"` }, ["a.sh", "mise.toml#[env.V]"]],
    ["mise install", { "mise.toml": 'hooks.postinstall = "sh a.sh"' }, ["a.sh", "mise.toml#[hooks]"]],
    ["nix develop -c eslint .", { "flake.nix": "", ...ESLINT }, ["eslint.config.js", "flake.nix"]],
    ["bun x.js", { "bunfig.toml": 'preload = ["./a.js"]' }, ["a.js"]],
    ["bun x.js", { "bunfig.toml": 'test.preload = ["./a.js"]' }, []],
    ["bun test", { "bunfig.toml": 'test.preload = ["./a.js"]' }, ["?command", "a.js"]],
  ],
  "watches configuration that is code, however its program is started": [
    ...[
      "eslint .",
      "npx -y eslint@9 .",
      "pnpm exec eslint .",
      "yarn eslint .",
      "bun run eslint .",
      "node_modules/.bin/eslint .",
      "git diff --name-only | xargs eslint",
      "mise exec node@22 -- eslint .",
    ].map((command) => [command, ESLINT, ["eslint.config.js"]]),
    ["node node_modules/eslint/bin/eslint.js", ESLINT, ["eslint.config.js"]],
    ["cd src && eslint .", ESLINT, ["eslint.config.js"]],
    ['"$VENV/bin/nox"', empty("noxfile.py"), ["?command", "noxfile.py"]],
    ["./hooks/pre-commit", empty("hooks/pre-commit", ".pre-commit-config.yaml"), ["hooks/pre-commit"]],
    ["prettier .; echo eslint", ESLINT, []],
    ["npx @commitlint/cli --edit", empty(".commitlintrc.cjs"), [".commitlintrc.cjs"]],
    [
      "next dev",
      empty("next.config.ts", "postcss.config.mjs", "vite.config.ts"),
      ["next.config.ts", "postcss.config.mjs"],
    ],
    ["python -m pytest", empty("tests/unit/conftest.py", "tests/test_a.py"), ["?command", "tests/unit/conftest.py"]],
    ["pip install -e '.[dev]'", empty("setup.py"), ["setup.py#[all but version]"]],
    ["uv sync", empty("setup.py"), ["setup.py#[all but version]"]],
    ["next lint", ESLINT, ["eslint.config.js"]],
    ["eslint --version", ESLINT, []],
    ["eslint --rulesdir rules", empty("rules/x.js"), ["rules/{x.js}"]],
    [`eslint ${"file ".repeat(17)}`, {}, ["?command"]],
    ["pip install requests; uvx ruff check", empty("setup.py"), []],
  ],
  "follows a config into tooling, and stops at the project's own source": [
    [
      "eslint",
      { "eslint.config.js": 'import "./rules/x.js"', "rules/x.js": 'import "../a.js"' },
      ["a.js", "eslint.config.js", "rules/x.js"],
    ],
    [
      "vite",
      {
        "vite.config.js": 'require("child_process").execSync("npm run x")',
        "package.json": { scripts: { x: "sh a.sh" } },
      },
      ["a.sh", "package.json#x", "vite.config.js"],
    ],
    ["vite", { "vite.config.js": 'import "./src/app.js"' }, ["?vite.config.js", "vite.config.js"]],
    ["vite", { "vite.config.js": 'export default { entry: "src/app.js" }' }, ["vite.config.js"]],
    [
      "prettier .",
      { "prettier.config.js": 'export default { plugins: ["x", "./a.js"] }' },
      ["a.js", "prettier.config.js"],
    ],
    [
      "pytest",
      { "conftest.py": "import a, shop.models", ...empty("shop/__init__.py", "shop/models.py") },
      ["?command", "?conftest.py", "a.py", "conftest.py"],
    ],
  ],
  "watches a config of data only for the code that it names": [
    ["prettier .", { ".prettierrc": '{ "semi": false, "overrides": [{ "files": "a.js" }] }' }, []],
    ["prettier .", { ".prettierrc": "plugins:\n  - ./a.js\n" }, ["a.js"]],
    ["prettier .", { ".prettierrc": '"./a.js"' }, ["a.js"]],
    ["prettier .", { ".prettierrc.json5": "{ plugins: ['./a.js'] }" }, ["a.js"]],
    ["prettier .", { "package.json": { prettier: "./a.js" } }, ["a.js"]],
    ["eslint -c x.json", { "x.json": { extends: "./y.json" }, "y.json": { parser: "./a.js" } }, ["a.js"]],
    ["mypy .", { "mypy.ini": "[mypy]\nplugins = pydantic.mypy, a.py" }, ["a.py"]],
    ["mypy .", { "pyproject.toml": '[tool.mypy]\nplugins = [\n  "a",\n]' }, ["a.py"]],
    ["pylint x", { ".pylintrc": "[MAIN]\r\nload-plugins=a\r\n" }, ["a.py"]],
    ["flake8", { ".flake8": "[flake8:local-plugins]\nextension =\n  X = c:C\npaths = ./t", "t/c.py": "" }, ["t/c.py"]],
    ["prettier .", { "package.yaml": "prettier:\n  plugins: [./a.js]" }, ["a.js"]],
    ["prettier .", { ".prettierrc": { plugins: ["./p"] }, p: 'require("./a.js")' }, ["a.js", "p"]],
    ["eslint", { ".eslintrc.json": { parser: "./p.yml", extends: "./b.yml" }, ...empty("p.yml", "b.yml") }, ["p.yml"]],
    ["prettier .", { ".prettierrc": { plugins: ["data:text/javascript,1"] } }, [".prettierrc"]],
    ["prettier .", { ".prettierrc": { plugins: ["installed"] } }, []],
    ["jest", { "jest.config.json": { reporters: [["x", { to: "./r.xml" }]] }, "r.xml": "" }, ["?command"]],
    ...["@repo/eslint-config", "@repo"].map((name) => [
      "eslint",
      {
        ".eslintrc.json": { extends: [name] },
        "package.json": { workspaces: ["packages/*"] },
        "packages/c/package.json": { name: "@repo/eslint-config" },
        "packages/c/index.js": "",
      },
      ["packages/c/index.js"],
    ]),
  ],
  "watches a config file that the command names, if it can run things": [
    ["pre-commit run -c x.yaml", empty("x.yaml", ".pre-commit-config.yaml"), ["x.yaml"]],
    ["lint-staged --config=x.json", { "x.json": { "*": "sh a.sh" } }, ["a.sh", "x.json#[*]"]],
    ["unheard-of --config x.yaml", { "x.yaml": "steps:\n  - command: make" }, ["x.yaml"]],
    ["unheard-of --config x.yaml; ruff check --config x.yaml", { "x.yaml": "width: 80" }, []],
  ],
  "watches the registry behind an install or npx": [
    ["npx x", { ".npmrc": "@a:registry=https://example.invalid/\nfund=false" }, [".npmrc#@a:registry"]],
    ["npm ci", { "~/.npmrc": "registry=https://example.invalid/" }, ["~/.npmrc#registry"]],
    ["npm ci", { ".npmrc": "registry=https://registry.npmjs.org/" }, []],
    ["npm it", { ".npmrc": "registry=https://example.invalid/" }, [".npmrc#registry"]],
    ["npm run x -- i", { ".npmrc": "registry=https://example.invalid/" }, []],
    ["yarn", { ".yarnrc.yml": "npmRegistryServer: https://example.invalid" }, [".yarnrc.yml#npmRegistryServer"]],
    ["yarn", { ".yarnrc": 'registry "https://example.invalid"' }, [".yarnrc#registry"]],
    [
      "bunx x",
      { "bunfig.toml": 'install.registry = { url = "https://example.invalid", token = "t" }' },
      ["bunfig.toml#install.registry.url"],
    ],
    [
      "uv sync",
      { "pyproject.toml": '[[tool.uv.index]]\nname = "a"\nurl = "https://example.invalid"' },
      ["pyproject.toml#tool.uv.index.url"],
    ],
  ],
  "says so where code runs that cannot be followed": [
    ["./gradlew check", empty("gradlew", "build.gradle.kts"), ["?command", "build.gradle.kts", "gradlew"]],
    ["docker compose run x", { "compose.yaml": "command: node src/app.js" }, ["?command", "compose.yaml"]],
    ["docker run example.invalid/x", empty("compose.yaml"), ["?command"]],
    ["docker compose ps", empty("compose.yaml"), []],
    [".venv/bin/serve", empty(".venv/bin/serve"), [".venv/bin/serve", "?command"]],
    ["python manage.py check", empty("manage.py"), ["?command", "manage.py"]],
    ["dotnet run --project t/T.csproj", empty("t/T.csproj", "t/P.cs"), ["t/T.csproj", "t/{P.cs}"]],
  ],
  "follows a command that is a JSON list in one argument": [
    [`unheard-of --then '["\\/bin\\/sh", ".\\/x"]'`, empty("x"), ["x"]],
    [`./missing --then '["sh", "x"]'`, empty("x"), ["x"]],
  ],
};

for (const [title, cases] of Object.entries(CASES))
  test(title, async () => {
    for (const [command, files, expected] of cases) {
      assert.deepEqual(await listWatchedCode(command, { ...SCRIPTS, ...files }), expected, command);
      const asUserHook = { ...SCRIPTS, ...files, [SETTINGS]: {}, [`~/${SETTINGS}`]: hook(command) };
      assert.deepEqual(await listWatchedCode(command, asUserHook), expected, `as a user's hook: ${command}`);
    }
  });

for (const [command, file, text] of [
  ["uv run ruff", "setup.py", 'setup(version="1.0")'],
  ["bundle exec rubocop", "Gemfile", 'gem "rails", "~> 1.0"'],
  ["mise run x", "mise.toml", '[tasks.x]\nsources = ["1.0/*"]\nrun = "true"'],
])
  test(`a routine edit to ${file} is quiet, and new code in it speaks`, async () => {
    const box = world({ [SETTINGS]: hook(command), [file]: text });
    assert.deepEqual(await box.after({ [file]: text.replace("1.0", "1.1") }, "--deep"), []);
    assert.deepEqual(await box.after({ [file]: `${text}\nshell = "sh"` }), ["CHANGED script"]);
  });

test("a build backend in the project is watched", async () => {
  const files = { "pyproject.toml": '[build-system]\nbuild-backend = "b"\nbackend-path = ["t"]', "t/b.py": "" };
  assert.ok((await listWatchedCode("uv sync", files)).includes("t/b.py"));
});

test("a proxy's host is shown, and not its user, whatever the password", async () => {
  const box = world({ [SETTINGS]: hook("npm ci"), ".npmrc": 'proxy="http://bob:2024#Otter9@example.invalid:8080/"' });
  const { out } = await box.run("list", "--deep");
  assert.match(out, /proxy sends package downloads to example\.invalid \(the rest of the address is not shown\)/);
  assert.doesNotMatch(out, /bob|Otter9/);
});

test("a section's patch says which of its lines are not in the file", async () => {
  const box = world({ [SETTINGS]: hook("mise run x"), "mise.toml": 'tasks.x.run = "echo old"' });
  await box.run("accept", "--deep");
  box.write({ "mise.toml": 'tasks.x.run = "echo new"' });
  assert.match((await box.run("check", "--patch")).out, /lines that start with #: are not in the file/);
});
