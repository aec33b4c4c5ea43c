// Lists the files that each program loads by itself, although no argument names them. A file is watched only when a
// hook runs the program. programs/implicit-loads.ts applies the rows.
//
// To add a program, add a row, or add its name to a row. A program may be in several rows.
//
// Each field is a list with spaces between its items. A file's name may have `*` and `{a,b}`, and ignores letter case.
// `file#a.b` is the value under the keys `a` and `b` in that file, and `file#` is all of its keys. Files are looked for in
// the working folder and then in each folder above it, until one is found.

import { normalizeProgramName } from "./known-programs.ts";

/** The fields of a row that list files. */
export interface LoadedFiles {
  /** Configuration in JavaScript or Python. It is watched with what it imports, short of the project's own source. */
  code?: string;
  /** Configuration that is data. Only the local code that it names, as a plugin for example, is watched. */
  data?: string;
  /** Files that name Python modules under `moduleKeys`. Local modules are watched like `code`. */
  modules?: string;
  /** Keys that list JavaScript modules to import first. Those are followed like any script. */
  preloads?: string;
  /** Files that are watched whole, with the files that they name. */
  files?: string;
  /** Files that are watched whole and not followed, because the files that they name are the project's own source. */
  hashed?: string;
  /** Files that a shell sources. */
  sourced?: string;
  /** Keys whose commands may run whatever the arguments. Each is watched as a section. */
  sections?: string;
  /** Tables of tasks. Only the tasks that the arguments name, and those that they depend on, are watched. */
  tasks?: string;
  /** Tables that list the other names of each task. */
  taskAliases?: string;
  /** Folders in which each file is a task. */
  taskFolders?: string;
  /** Keys that name further files or folders of tasks. */
  taskIncludes?: string;
  /** Tables of variables. As in a `.env`, only the variables that load code count. */
  variables?: string;
  /** `.env` files, in the working folder only. */
  envFiles?: string;
  /** Settings that say where packages are downloaded from. Those in the home folder count too. */
  registries?: string;
  /** Lists of packages to install. They are watched only in a plugin, since a project's own change all the time. */
  dependencies?: string;
  /** The manifest of a program that is built from the code in the manifest's folder, and then run. */
  builds?: string;
}

export interface ProgramLoads extends LoadedFiles {
  /** The names as `normalizeProgramName` returns them, with `-` for `_`. */
  programs: string;
  /** The row applies only if the arguments have a word from each of these lists. `-` stands for no subcommand. */
  when?: readonly string[];
  /** The row does not apply if the command has one of these options or subcommands. */
  unless?: string;
  /** The options that name a config file, besides `--config` and `--config-file`. */
  options?: string;
  /** The options that name the working folder, besides the usual ones such as `-C`. */
  cwdOptions?: string;
  /** The options that name a folder of code to load. */
  codeFolderOptions?: string;
  /** The keys that name a module in the files of `modules`. */
  moduleKeys?: string;
  /** The subcommands that run no task by name. If this is given, any other unknown name makes the hook partly followed. */
  builtins?: string;
  /** The program that gets a task's text as its arguments. */
  taskProgram?: string;
  /** A task may be named with its folder, as in `//web:lint`. */
  hasMonorepoTasks?: boolean;
  /** The tasks that run without being named. `%` stands for each task or subcommand that is named. */
  impliedTasks?: string;
  /**
   * Where else the files are looked for.
   * - `above`: in all the folders above and in the home folder, since the program merges them.
   * - `below`: in the subfolders too, if git tracks the file.
   * - `operands`: only in the folders that the arguments name, as in `pip install .`.
   */
  search?: "above" | "below" | "operands";
  /** What the program runs that cannot be followed. The hook is "partly followed", and this is the reason. */
  unfollowed?: string;
}

const JS = "{js,mjs,cjs,ts,mts,cts}";
const YAML = "{yml,yaml}";

/** Returns the usual places for the configuration of a JavaScript tool. */
function listUsualConfigs(name: string, packageKey = name): Pick<LoadedFiles, "code" | "data"> {
  return {
    code: `${name}.config.${JS} {.,.config/}${name}rc.${JS}`,
    data: `{.,.config/}${name}rc{,.json,.jsonc,.json5,.yml,.yaml,.toml} package.{json,yaml}#${packageKey}`,
  };
}

const MISE_CONFIG = "{{,.,.config/}mise{,.*}.toml,{,.,.config/}mise/{config,config.*,conf.d/*}.toml}";
const HATCH_ENVIRONMENTS = ["pyproject.toml#tool.hatch.envs.*", "hatch.toml#envs.*"];
const PIXI_TABLES = "{pixi.toml#,pyproject.toml#tool.pixi.}{,feature.*.}{,target.*.}";
const NODE_INSTALL =
  "install i in ins inst isntall ci ic clean-install it cit install-test install-ci-test add update up upgrade";
export const PACKAGE_DEPENDENCIES =
  "package.json#{dependencies,optionalDependencies,peerDependencies,overrides,resolutions}";
const PYTHON_DEPENDENCIES =
  "*requirements*.txt pyproject.toml#{project.dependencies,project.optional-dependencies,dependency-groups,tool.uv.sources,tool.poetry.dependencies}";
const PYTHON_BUILD = {
  code: "setup.py hatch_build.py pdm_build.py",
  sections:
    "pyproject.toml#{build-system.{build-backend,backend-path},tool.hatch.build.{,targets.*.}hooks.custom.path}",
  modules: "pyproject.toml",
  moduleKeys: "build-backend",
};

const RUNS_TESTS = "runs tests, which are not watched";
const RUNS_BUILD = "runs a build, whose plugins and sources are not watched";
const RUNS_CONTAINER = "runs a container, whose code is not watched";
const RUNS_APPLICATION = "runs the project's own code, which is not watched";

export const PROGRAM_LOADS: readonly ProgramLoads[] = [
  // Task runners whose tasks are read one by one.
  {
    programs: "mise",
    unless: "--version version trust which where ls",
    tasks: `${MISE_CONFIG}#tasks`,
    taskFolders: "{,.}mise-tasks {,.,.config/}mise/tasks",
    taskIncludes: `${MISE_CONFIG}#{include,task_config.includes}`,
    sections: `${MISE_CONFIG}#{hooks,vars,plugins,task_config,task_templates,tools.*.postinstall,settings.{unix,windows}_default_{inline,file}_shell_args}`,
    variables: `${MISE_CONFIG}#env`,
    builtins:
      "activate bin-paths cache completion config current deactivate doctor en env exec x fmt format generate hook-env " +
      "install i latest link list lock ls-remote outdated plugins prune registry reshim self-update set settings shell " +
      "sync tool uninstall unset unuse upgrade up use u",
    hasMonorepoTasks: true,
    search: "above",
  },
  {
    programs: "composer composer.phar",
    tasks: "composer.json#scripts",
    taskAliases: "composer.json#scripts-aliases",
    cwdOptions: "-d",
    builtins:
      "audit bump check-platform-reqs clear-cache config depends diagnose dump-autoload dumpautoload exec global i install " +
      "licenses list outdated reinstall remove require self-update show status u update upgrade validate why",
    impliedTasks: "init command pre-command-run {pre,post}-%{,-cmd}",
  },
  {
    programs: "composer composer.phar",
    when: ["install i update u upgrade require remove dump-autoload dumpautoload"],
    tasks: "composer.json#scripts",
    impliedTasks:
      "{pre,post}-{install-cmd,update-cmd,autoload-dump,package-*,operations-exec,file-download,pool-create}",
    registries: "composer.json#repositories",
    cwdOptions: "-d",
  },
  ...[{ programs: "poe poethepoet" }, { programs: "poetry", when: ["poe"] }].map((row) => ({
    ...row,
    tasks: "pyproject.toml#tool.poe.{,groups.*.}tasks poe_tasks.{toml,yaml,json}#{,tool.poe.}tasks",
    taskIncludes: "pyproject.toml#tool.poe.include poe_tasks.{toml,yaml,json}#include",
    sections: "pyproject.toml#tool.poe.{include_script,executor,shell_interpreter,envfile}",
    variables: "pyproject.toml#tool.poe.env",
    builtins: "",
  })),
  { programs: "task", tasks: "pyproject.toml#tool.taskipy.tasks", impliedTasks: "{pre,post}_%" },
  { programs: "pdm", tasks: "pyproject.toml#tool.pdm.scripts", impliedTasks: "_ {pre,post}_{%,script}" },
  { programs: "rye", when: ["run"], tasks: "pyproject.toml#tool.rye.scripts" },
  { programs: "pipenv", when: ["run"], tasks: "Pipfile#scripts" },
  {
    programs: "hatch",
    tasks: HATCH_ENVIRONMENTS.map((table) => `${table}.{,extra-}scripts`).join(" "),
    sections: HATCH_ENVIRONMENTS.map((table) => `${table}.{pre,post}-install-commands`).join(" "),
  },
  { programs: "pixi", tasks: `${PIXI_TABLES}tasks`, sections: `${PIXI_TABLES}activation` },
  {
    programs: "devbox",
    when: ["run shell shellenv"],
    tasks: "devbox.json#shell.scripts",
    sections: "devbox.json#{shell.init_hook,include}",
    variables: "devbox.json#env",
  },
  { programs: "makers cargo-make", tasks: "Makefile.toml#tasks" },
  { programs: "cargo", when: ["make"], tasks: "Makefile.toml#tasks" },
  { programs: "cargo", tasks: ".cargo/config{,.toml}#alias", taskProgram: "cargo", search: "above" },
  {
    programs: "lint-staged",
    sections: "package.{json,yml,yaml}#lint-staged .lintstagedrc{,.json,.yml,.yaml}#",
    code: `lint-staged.config.${JS} .lintstagedrc.${JS}`,
    options: "-c",
    search: "below",
  },

  // Task runners and hook managers whose files are watched whole.
  { programs: "task go-task", files: `Taskfile{,.dist}.${YAML}`, options: "-t --taskfile" },
  { programs: "pre-commit prek", files: `.pre-commit-config.${YAML}`, options: "-c" },
  { programs: "prek", files: "prek.toml" },
  { programs: "lefthook", files: "{,.,.config/}lefthook{,-local}.{yml,yaml,toml,json,jsonc}" },
  { programs: "hk", files: "{,.config/}hk{,.local}.pkl hk.{toml,yml,yaml,json} .hkrc.pkl", options: "--hkrc" },
  { programs: "rake", files: "Rakefile{,.rb}", options: "-f --rakefile" },
  { programs: "tox", files: "tox.{ini,toml}", sections: "pyproject.toml#tool.tox", options: "-c --conf" },
  { programs: "nox", files: "noxfile.py" },
  { programs: "invoke inv", files: "tasks.py tasks/__init__.py" },
  { programs: "fab", files: "fabfile.py" },
  { programs: "doit", files: "dodo.py" },
  { programs: "mage", files: "magefile.go magefiles/*.go" },
  { programs: "bb", files: "bb.edn" },
  { programs: "moon", files: `moon.${YAML} .moon/tasks{,/*}.${YAML}` },
  { programs: "treefmt", files: "{,.}treefmt.toml" },
  { programs: "foreman honcho overmind hivemind", hashed: "Procfile{,.dev}", options: "-f --procfile" },
  { programs: "process-compose", hashed: `process-compose{,.override}.${YAML}`, options: "-f" },

  // Environment loaders. `use`, `source_env`, `source_up` and `dotenv` are also commands in direnv's .envrc.
  { programs: "direnv", when: ["exec export hook reload"], sourced: ".envrc" },
  {
    programs: "direnv",
    when: ["exec export hook reload"],
    sourced: ".config/direnv/{direnvrc,lib/*.sh}",
    search: "above",
  },
  { programs: "source-up source-up-if-exists", sourced: ".envrc", search: "above" },
  { programs: "source-env source-env-if-exists", sourced: ".envrc", search: "operands" },
  { programs: "use", when: ["flake"], files: "flake.nix" },
  { programs: "use", when: ["nix"], files: "{shell,default}.nix" },
  {
    programs: "nix",
    when: ["develop run shell build fmt flake print-dev-env"],
    files: "flake.nix",
    options: "-f --file",
  },
  { programs: "nix-shell nix-build", unless: "-p --packages", files: "{shell,default}.nix" },
  { programs: "devenv", files: "devenv{,.local}.{nix,yaml}" },
  { programs: "flox", when: ["activate"], sections: ".flox/env/manifest.toml#{hook,profile,services}" },
  { programs: "bun dotenv dotenvx dotenv-if-exists pipenv", envFiles: ".env .env.local" },
  { programs: "bun", preloads: "bunfig.toml#preload" },
  { programs: "bun", when: ["test"], unless: "run", data: "bunfig.toml#test" },

  // Linters and formatters.
  ...[{ programs: "eslint eslint-d" }, { programs: "next", when: ["lint"] }].map(
    (row): ProgramLoads => ({
      ...row,
      ...listUsualConfigs("eslint", "eslintConfig"),
      options: "-c",
      codeFolderOptions: "--rulesdir",
      search: "below",
    }),
  ),
  { programs: "prettier prettierd pretty-quick", ...listUsualConfigs("prettier"), search: "below" },
  { programs: "stylelint", ...listUsualConfigs("stylelint") },
  { programs: "commitlint", ...listUsualConfigs("commitlint"), options: "-g" },
  { programs: "oxlint", ...listUsualConfigs("oxlint"), options: "-c" },
  { programs: "oxfmt", code: `oxfmt.config.${JS}`, options: "-c" },
  { programs: "xo", ...listUsualConfigs("xo") },
  { programs: "cspell", code: `{,.}cspell.config.${JS}`, options: "-c" },
  { programs: "knip", code: `knip{,.config}.${JS}`, options: "-c" },
  {
    programs: "markdownlint markdownlint-cli2",
    code: `.markdownlint{,-cli2}.${JS}`,
    data: ".markdownlint-cli2.{jsonc,yaml}",
    options: "-c",
  },
  { programs: "mypy dmypy", data: "{,.}mypy.ini setup.cfg pyproject.toml#tool.mypy" },
  { programs: "mypy dmypy", modules: "{,.}mypy.ini setup.cfg pyproject.toml", moduleKeys: "plugins" },
  { programs: "pylint", modules: "{,.}pylintrc{,.toml} setup.cfg pyproject.toml", moduleKeys: "load-plugins" },
  { programs: "flake8", modules: ".flake8 setup.cfg tox.ini", moduleKeys: "extension report" },
  { programs: "pylint", sections: "{,.}pylintrc#init-hook pyproject.toml#tool.pylint.*.init-hook" },
  { programs: "rubocop standardrb", data: ".rubocop.yml .standard.yml", options: "-c" },
  { programs: "php-cs-fixer", files: ".php-cs-fixer{,.dist}.php" },
  { programs: "rector", files: "rector.php" },

  // Bundlers and frameworks.
  { programs: "vite vitest vite-node vp svelte-kit react-router", code: `vite.config.${JS}`, options: "-c" },
  { programs: "vite svelte-kit svelte-check", code: `svelte.config.${JS}` },
  ...["next", "nuxt", "astro", "webpack", "rollup", "rolldown", "rspack", "rsbuild", "tsup", "tsdown", "metro"].map(
    (name) => ({ programs: name, code: `${name}.config.${JS}`, options: "-c" }),
  ),
  { programs: "postcss vite next nuxt astro webpack parcel", ...listUsualConfigs("postcss") },
  { programs: "tailwindcss postcss vite next nuxt astro webpack parcel", code: `tailwind.config.${JS}` },
  { programs: "babel jest webpack next metro", ...listUsualConfigs("babel") },
  { programs: "prisma", code: `prisma.config.${JS}` },
  { programs: "drizzle-kit", code: `drizzle.config.${JS}` },
  { programs: "graphql-codegen", code: `codegen.${JS}`, options: "-c" },
  { programs: "sphinx-build", code: "conf.py", search: "operands" },
  { programs: "manage.py django-admin artisan rails", unfollowed: RUNS_APPLICATION },

  // Test runners.
  { programs: "vitest", code: `vitest.{config,workspace}.${JS}`, options: "-c", unfollowed: RUNS_TESTS },
  {
    programs: "jest",
    code: `jest.config.${JS}`,
    data: "jest.config.json package.json#jest",
    options: "-c",
    unfollowed: RUNS_TESTS,
  },
  { programs: "mocha", ...listUsualConfigs("mocha"), unfollowed: RUNS_TESTS },
  { programs: "ava", ...listUsualConfigs("ava"), unfollowed: RUNS_TESTS },
  { programs: "playwright", when: ["test"], code: `playwright.config.${JS}`, options: "-c", unfollowed: RUNS_TESTS },
  { programs: "cypress", when: ["run open"], code: `cypress.config.${JS}`, unfollowed: RUNS_TESTS },
  {
    programs: "pytest py.test",
    code: "conftest.py {test,tests}/{,*/}conftest.py",
    search: "below",
    unfollowed: RUNS_TESTS,
  },
  { programs: "rspec", hashed: ".rspec spec/{spec,rails}_helper.rb", unfollowed: RUNS_TESTS },
  { programs: "phpunit pest unittest", unfollowed: RUNS_TESTS },
  { programs: "go bun deno", when: ["test"], unless: "run task", unfollowed: RUNS_TESTS },

  // Builds.
  {
    programs: "gradle gradlew gradlew.bat",
    files: "{build,settings}.gradle{,.kts} buildSrc/build.gradle{,.kts}",
    hashed: "gradle/wrapper/gradle-wrapper.{properties,jar}",
    unfollowed: RUNS_BUILD,
  },
  {
    programs: "mvn mvnw mvnd",
    hashed: "pom.xml .mvn/{extensions.xml,*.config,wrapper/maven-wrapper.*}",
    options: "-f --file -s --settings",
    unfollowed: RUNS_BUILD,
  },
  { programs: "dotnet", when: ["run watch"], builds: "*.{cs,fs,vb}proj", hashed: "*.{cs,fs,vb}proj" },
  { programs: "dotnet", when: ["run watch build test format publish"], hashed: "Directory.Build.{props,targets}" },
  { programs: "dotnet", when: ["build test format publish"], hashed: "*.{cs,fs,vb}proj", unfollowed: RUNS_BUILD },
  { programs: "cargo", when: ["run r"], builds: "Cargo.toml" },
  {
    programs: "cargo",
    when: ["run r build b check c clippy test t nextest"],
    hashed: "build.rs",
    sections:
      ".cargo/config{,.toml}#{build.rustc,build.rustc-wrapper,build.rustc-workspace-wrapper,target.*.runner,target.*.linker}",
  },
  { programs: "cargo", when: ["build b check c clippy test t nextest"], unfollowed: RUNS_BUILD },
  { programs: "go", when: ["generate"], unfollowed: RUNS_APPLICATION },
  { programs: "swift", when: ["build run test"], hashed: "Package.swift", unfollowed: RUNS_BUILD },
  { programs: "mix", hashed: "mix.exs .formatter.exs", unfollowed: RUNS_BUILD },
  { programs: "sbt", hashed: "build.sbt project/*.sbt", unfollowed: RUNS_BUILD },
  { programs: "bazel bazelisk cmake meson xcodebuild", unfollowed: RUNS_BUILD },

  // Containers.
  ...[{ programs: "docker podman nerdctl", when: ["compose"] }, { programs: "docker-compose podman-compose" }].map(
    ({ programs, when = [] }) => ({
      programs,
      when: [...when, "up run create build watch"],
      hashed: `{,docker-}compose{,.override}.${YAML}`,
      options: "-f --file",
    }),
  ),
  {
    programs: "docker podman nerdctl docker-compose podman-compose",
    when: ["up run exec start"],
    unfollowed: RUNS_CONTAINER,
  },
  { programs: "vagrant", hashed: "Vagrantfile" },

  // Installs.
  { programs: "npx pnpx bunx", registries: ".npmrc" },
  { programs: "bunx", registries: "{,.}bunfig.toml" },
  {
    programs: "npm pnpm bun",
    when: [NODE_INSTALL],
    unless: "run run-script",
    registries: ".npmrc",
    dependencies: `${PACKAGE_DEPENDENCIES} package.json#devDependencies`,
  },
  { programs: "pnpm", when: [`${NODE_INSTALL} dlx`], registries: "pnpm-workspace.yaml" },
  { programs: "bun", when: [`${NODE_INSTALL} x`], registries: "{,.}bunfig.toml" },
  {
    programs: "yarn",
    when: [`- ${NODE_INSTALL} dlx`],
    registries: ".npmrc .yarnrc{,.yml}",
    dependencies: `${PACKAGE_DEPENDENCIES} package.json#devDependencies`,
  },
  { programs: "pip pip3 pipx uv", when: ["install wheel"], ...PYTHON_BUILD, search: "operands" },
  {
    programs: "pip pip3 pipx",
    when: ["install wheel download run"],
    registries: "{.pip,.config/pip}/pip.conf",
    dependencies: PYTHON_DEPENDENCIES,
  },
  { programs: "uv", when: ["run sync build"], unless: "tool --script --no-project --no-sync", ...PYTHON_BUILD },
  { programs: "poetry pdm rye", when: ["install sync build"], ...PYTHON_BUILD },
  {
    programs: "uv",
    when: ["run sync add install"],
    registries: "{,.config/uv/}uv.toml pyproject.toml#tool.uv",
    dependencies: PYTHON_DEPENDENCIES,
  },
  {
    programs: "poetry pdm",
    when: ["install sync add update"],
    registries: "pyproject.toml#tool.{poetry,pdm}.source",
    dependencies: PYTHON_DEPENDENCIES,
  },
  { programs: "bundle", when: ["- install exec"], hashed: "Gemfile gems.rb" },
];

/** Captures the name of a program in the table that a project keeps its own copy of. */
export const PROJECT_LAUNCHER = /(?:^|[/\\])(gradlew|mvnw|manage\.py|artisan|composer\.phar)(?:\.bat|\.cmd)?$/;

/** The keys under which a config file names code for its program to load. */
export const LOAD_KEYS =
  /^(?:(?:js|markdownIt)?plugins?|extends|parser|parserPreset|presets?|require|import|preload|loader|transform|resolver|runner|reporters?|formatter|processors|customRules|customSyntax|testEnvironment|global(?:Setup|Teardown)|setupFiles(?:AfterEnv)?)$/i;

const ROWS_BY_PROGRAM = new Map<string, ProgramLoads[]>(
  [...new Set(PROGRAM_LOADS.flatMap(({ programs }) => programs.split(" ")))].map((name) => [
    name,
    PROGRAM_LOADS.filter(({ programs }) => ` ${programs} `.includes(` ${name} `)),
  ]),
);

/** Returns the rows for a command's first word, which may be a path, a Python module or a package such as `@babel/cli`. */
export function getProgramLoads(word: string): readonly ProgramLoads[] {
  const name = /^@([\w-]+)\/(?:cli|test)(?:@|$)/.exec(word)?.[1] ?? normalizeProgramName(word);
  return ROWS_BY_PROGRAM.get(name.replaceAll("_", "-").replace(/-cli$/, "")) ?? [];
}
