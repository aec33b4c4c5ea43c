// Tests the commands in git's config files, and the git hooks, that --deep reads.
import assert from "node:assert/strict";
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { gitWorld, SHEBANG } from "../../support/git-world.ts";
import { FIXTURES, link, readAllFiles } from "../../support/scratch.ts";

const CONFIG = ".git/config";
const pager = (command: string): string => `[core]\n\tpager = ${command}\n`;

/** Creates a test machine from fixtures/git, where `.git` is stored as `dot-git` so that it can be committed. */
function createFixtureWorld() {
  const fixtureRoot = join(FIXTURES, "git");
  const paths = readdirSync(fixtureRoot, { recursive: true, withFileTypes: true })
    .filter((dirent) => dirent.isFile())
    .map((dirent) => join(dirent.parentPath, dirent.name));
  const toWorldPath = (path: string): string =>
    relative(fixtureRoot, path).replace(/^home/, "~").replace("project/", "").replace("dot-git", ".git");
  return gitWorld(Object.fromEntries(paths.map((path) => [toWorldPath(path), readFileSync(path, "utf8")])));
}

test("reads git's config and hooks in the fixture only with --deep", async () => {
  const box = createFixtureWorld();
  assert.deepEqual(await box.entries(), []);
  assert.deepEqual(await box.listed(), [
    "alias root: !pwd",
    "core.editor: code --wait",
    'core.hooksPath: core.hooksPath: ".husky/_"',
    "core.sshCommand: ssh -i ~/.ssh/work",
    "credential.helper https://example.invalid: !gh auth git-credential",
    "diff.textconv notes: sh tools/notes.sh",
    "filter.clean lfs: git-lfs clean -- %f",
    "husky: sh ./h",
    'init.templateDir: init.templateDir: "~/.git-template"',
    "lint-staged *.md: prettier --write",
    "post-checkout: ./post-checkout",
    "pre-commit: sh ./pre-commit",
  ]);
  assert.deepEqual(await box.edited({ "tools/notes.sh": "id\n" }), ["CHANGED script"]);
});

test("entries that `git status` triggers are listed as running at the start", async () => {
  const box = gitWorld({
    [CONFIG]: '[core]\nfsmonitor = a\npager = b\n[filter "f"]\nprocess = c\n',
    ".git/hooks/post-index-change": SHEBANG,
    ".git/hooks/pre-push": SHEBANG,
  });
  const hooks = (await box.entries("--deep")).filter(({ type }) => type !== "script");
  assert.deepEqual(hooks.map(({ when, event }) => `${when} ${event}`).sort(), [
    "auto core.pager",
    "event pre-push",
    "start core.fsmonitor",
    "start filter.process",
    "start post-index-change",
  ]);
});

test("watches the script behind each kind of config key that runs a command", async () => {
  for (const config of [
    "[CORE] FSMonitor = ./run me.sh",
    "[gpg]\nprogram = ~/app/run me.sh",
    "[alias]\nx = \"!f() { sh 'run me.sh'; }; f\"",
    "[alias \"x\"]\ncommand = !sh 'run me.sh'",
    "[credential]\nhelper = !sh 'run me.sh'",
    "[pager]\nlog = sh \\\r\n  'run me.sh'\r\n",
    "\ufeff[hook \"h\"]\ncommand = sh 'run me.sh'",
    "[submodule \"s\"]\nupdate = !sh 'run me.sh'",
    "[remote \"o\"]\nurl = ext::sh 'run me.sh'",
    "[url \"ext::sh 'run me.sh'\"]\ninsteadOf = https://",
    '[lfs "customtransfer.t"]\npath = ./run me.sh',
  ])
    assert.deepEqual(
      await gitWorld({ [CONFIG]: config, "run me.sh": SHEBANG }).edited({ "run me.sh": `${SHEBANG}id\n` }),
      ["CHANGED script"],
      config,
    );
});

test("settings that loosen git's safety raise an alarm, and routine config changes do not", async () => {
  const routineConfig =
    '[core]\nfsmonitor\nbare = false\n[branch "x"]\nremote = origin\n[remote "origin"]\nurl = https://example.invalid/a\n' +
    "[user]\nname = x\n[safe]\ndirectory = /srv/a\nbareRepository = explicit\n[protocol]\nallow = never\nversion = 2\n" +
    '[alias]\nco = checkout\n[pager]\nlog = off\n[submodule "s"]\nupdate = rebase\n[sendemail]\nsmtpServer = example.invalid\n';
  const box = gitWorld();
  assert.deepEqual(await box.edited({ [CONFIG]: routineConfig }), []);
  const riskyConfig =
    '[safe]\ndirectory = *\nbareRepository = all\n[protocol "ext"]\nallow = always\n[hook "h"]\nevent = pre-push\n' +
    "[core]\nworktree = /srv\nattributesFile = a\n[alias]\nl = -c core.pager=x log\n";
  assert.deepEqual(
    await box.edited({ [CONFIG]: routineConfig + riskyConfig }),
    "alias core.attributesFile core.worktree hook.event protocol.allow safe.bareRepository safe.directory"
      .split(" ")
      .map((event) => `ADDED ${event}`),
  );
  assert.deepEqual(await box.edited({ [CONFIG]: `${routineConfig + riskyConfig}[safe]\ndirectory = /srv/b\n` }), []);
});

test("reordering a key's values raises an alarm, even if one of them disables the key", async () => {
  const box = gitWorld({ [CONFIG]: "[core]\nfsmonitor = watch\nfsmonitor = false\n" });
  assert.deepEqual(await box.listed(), ["core.fsmonitor: false [earlier: watch]"]);
  assert.deepEqual(await box.edited({ [CONFIG]: "[core]\nfsmonitor = false\nfsmonitor = watch\n" }), [
    "CHANGED core.fsmonitor",
  ]);
});

test("no token is printed, stored or hashed", async () => {
  const config = (token: string): string =>
    `[remote "o"]\nurl = https://u:${token}@example.invalid/a\nurl = ext::ssh example.invalid\n` +
    `[http]\nextraHeader = Authorization: Basic ${token}\n[url "https://${token}@example.invalid/"]\ninsteadOf = x:\n` +
    `[credential "https://${token}@example.invalid"]\nhelper = "!f() { echo username=${token}; echo password=${token}; }; f"\n` +
    `[credential]\nhelper = "!printf 'username=u\\\\npassword=${token}\\\\n'"\n[alias]\np = !git push https://${token}@example.invalid\n`;
  const box = gitWorld({ [CONFIG]: config("plumtree") });
  assert.equal((await box.listed()).length, 4);
  const { out } = await box.run("explain", "--deep");
  assert.deepEqual(await box.edited({ [CONFIG]: config("peartree") }), []);
  assert.doesNotMatch(out + readAllFiles(box.data), /plumtree/);
});

test("reports a changed command substitution in the password of a credential helper", async () => {
  const helper = (command: string) => ({ [CONFIG]: `[credential]\nhelper = !echo password=$(${command})\n` });
  assert.deepEqual(await gitWorld(helper("pass a")).edited(helper("id")), ["CHANGED credential.helper"]);
});

test("reports a zero byte, and a config that git rejects, as unreadable", async () => {
  assert.deepEqual(await gitWorld({ [CONFIG]: '[core "fsmonitor\0"]\nx = watch\n' }).listed(), [
    "core.fsmonitor: watch",
    "unreadable: a zero byte at line 1, column 17",
  ]);
  assert.deepEqual(await gitWorld({ [CONFIG]: pager("a\\q") }).listed(), [
    "unreadable: a line that git refuses at line 2, column 2",
  ]);
});

test("a byte that is invalid in UTF-8 does not affect the other keys", async () => {
  const config = (name: Buffer) => ({
    [CONFIG]: Buffer.concat([Buffer.from(`\ufeff${pager("é")}[user]\nname = `), name]),
  });
  assert.deepEqual(await gitWorld(config(Buffer.from("a"))).edited(config(Buffer.of(0xe9))), []);
});

test("follows includes regardless of their condition, up to ten deep, through symlinks and cycles", async () => {
  const chain = Array.from({ length: 12 }, (_, n) => [`~/c${n}`, `${pager(`p${n}`)}[include]\npath = c${n + 1}\n`]);
  const box = gitWorld({
    [CONFIG]: '[includeIf "onbranch:x"]\npath = :(optional)~/c0\n[include]\npath = ../link/../far\npath = config\n',
    link: link("../away/in"),
    "~/away/in/a": "",
    "~/away/far": pager("far"),
    far: pager("near"),
    ...Object.fromEntries(chain),
  });
  const expected = ["far", ...Array.from({ length: 10 }, (_, n) => `p${n}`)];
  assert.deepEqual(
    await box.listed(),
    expected.map((line) => `core.pager: ${line}`),
  );
});

test("reads the system config, both user configs, and the files that git's variables name", async () => {
  const env = { GIT_CONFIG_GLOBAL: "/srv/g", GIT_CONFIG_SYSTEM: "/dev/null", GIT_TEMPLATE_DIR: "/srv/t" };
  const configPaths = ["/etc/gitconfig", "~/.gitconfig", "~/.config/git/config", "/srv/g", "/srv/t/config"];
  const files = Object.fromEntries(configPaths.map((configPath, n) => [configPath, pager(`p${n}`)]));
  assert.deepEqual(await gitWorld({ ...files, "/srv/t/hooks/post-merge": SHEBANG }, { env }).listed(), [
    ...configPaths.map((_, n) => `core.pager: p${n}`),
    "post-merge: ./post-merge",
  ]);
});

test("lists a hook only if it is named after an event and is executable", async () => {
  const box = gitWorld({
    ".git/hooks/pre-push.sample": SHEBANG,
    ".git/hooks/notes": SHEBANG,
    ".git/hooks/pre-push": "id\n",
  });
  assert.deepEqual(await box.listed(), []);
  chmodSync(box.place(".git/hooks/pre-push"), 0o755);
  assert.deepEqual(await box.listed(), ["pre-push: ./pre-push"]);
  const windows = gitWorld({ ".git/hooks/pre-push": "id\n", ".git/hooks/Post-Merge.exe": "MZ" }, { platform: "win32" });
  assert.deepEqual(await windows.listed(), ["post-merge: ./Post-Merge.exe", "pre-push: ./pre-push"]);
});

test("only an unconditional hooksPath in the repository's own config replaces .git/hooks", async () => {
  const hooksPathConfig = "[core]\nhooksPath = h\n";
  const hooks = async (files: object): Promise<string[]> =>
    (await gitWorld({ ".git/hooks/pre-push": SHEBANG, "h/post-merge": SHEBANG, ...files }).listed()).slice(1);
  const both = ["post-merge: ./post-merge", "pre-push: ./pre-push"];
  assert.deepEqual(await hooks({ [CONFIG]: hooksPathConfig }), both.slice(0, 1));
  assert.deepEqual(await hooks({ "~/.gitconfig": hooksPathConfig }), both);
  assert.deepEqual(
    await hooks({ [CONFIG]: '[includeIf "onbranch:x"]\npath = more\n', ".git/more": hooksPathConfig }),
    both,
  );
  assert.deepEqual(await hooks({ [CONFIG]: "[core]\nhooksPath = /dev/null\n" }), []);
});

test("scanning a subfolder includes its repository's hooks, and resolves their scripts against the root", async () => {
  const box = gitWorld({ ".git/hooks/pre-push": `${SHEBANG}sh a.sh\n`, "a.sh": "", "sub/a.sh": "" });
  const sources = (await box.entries("sub", "--deep")).map(({ source }) => source);
  assert.deepEqual([...new Set(sources)].sort(), ["home/app/.git/hooks/pre-push", "home/app/a.sh"]);
});

test("reads the shared config and hooks of a linked worktree, as well as its own config", async () => {
  const box = gitWorld({
    ".git": "gitdir: ../main/.git/worktrees/w\n",
    "~/main/.git/worktrees/w/HEAD": "ref: refs/heads/w\n",
    "~/main/.git/worktrees/w/commondir": "../..\n",
    "~/main/.git/worktrees/w/config.worktree": pager("own"),
    "~/main/.git/config": pager("shared"),
    "~/main/.git/hooks/pre-push": SHEBANG,
  });
  assert.deepEqual(await box.listed(), ["core.pager: own", "core.pager: shared", "pre-push: ./pre-push"]);
});

test("follows a commondir file in an ordinary repository too", async () => {
  const box = gitWorld({ "other/config": pager("moved") });
  assert.deepEqual(await box.edited({ ".git/commondir": "../other\n" }), ["ADDED core.pager"]);
});

test("reads submodules without listing any objects or refs folder", async () => {
  const box = gitWorld({
    ".git/objects/ab/cd": "",
    ".git/modules/lib/a/config": `${pager("sh p.sh")}worktree = ../../../../lib/a\n`,
    ".git/modules/lib/a/refs/heads/config": pager("a branch"),
    ".git/modules/lib/a/modules/b/HEAD": "",
    ".git/modules/lib/a/modules/b/hooks/post-checkout": SHEBANG,
    ".git/modules/loop": link("."),
    ".gitmodules": '[submodule "old"]\npath = old\n[submodule "self"]\npath = .\n',
    "old/.git/config": pager("old"),
    "lib/a/p.sh": "",
  });
  assert.deepEqual(await box.listed(), ["core.pager: old", "core.pager: sh p.sh", "post-checkout: ./post-checkout"]);
  assert.deepEqual(
    box.touched.filter((path) => /\/(objects|refs)\//.test(`${path}/`)),
    [],
  );
  assert.deepEqual(await box.edited({ "lib/a/p.sh": "id\n" }), ["CHANGED script"]);
});

test("reads a bare repository inside the project, but not a folder that lacks objects and refs", async () => {
  const box = gitWorld({ "docs/x/config": pager("bare"), "docs/x/HEAD": "ref: refs/heads/main\n" });
  assert.deepEqual(await box.listed(), []);
  assert.deepEqual(await box.edited({ "docs/x/objects/a": "", "docs/x/refs/a": "" }), ["ADDED core.pager"]);
});

test("hides the password of a credential helper that only prints it, and shows the commands of one that does more", async () => {
  const helper = (command: string) => ({ [CONFIG]: `[credential]\nhelper = ${JSON.stringify(`!${command}`)}\n` });
  for (const command of [
    "printf 'password=%s\\n' SECRET",
    'f() { test "$1" = get && echo "password=a&SECRET"; }; f',
    "if [ $1 = get ]; then echo 'password=two SECRET'; fi",
  ]) {
    const box = gitWorld(helper(command.replace("SECRET", "plumtree")));
    assert.deepEqual(await box.edited(helper(command.replace("SECRET", "peartree"))), []);
    assert.doesNotMatch(readAllFiles(box.data), /plumtree/);
  }
  for (const command of [
    "echo 'password=a; other' | sh",
    "f() { echo 'password=a; other'; }; eval 'f | sh'",
    "other; other() { echo password=a; }",
    "echo 'password=a; other' > .profile",
    "printf -v 'a[$(other)]' password=a",
  ])
    assert.match((await gitWorld(helper(command)).listed()).join(), /other/, command);
});

test("lists an alias only if git would start a program for it", async () => {
  const aliases = (...values: string[]) =>
    gitWorld({ [CONFIG]: `[alias]\n${values.map((value, index) => `a${index} = ${value}\n`).join("")}` }).listed();
  const runningPrograms = [
    "rebase -ix a",
    "fetch --upload-pack=a",
    "submodule foreach a",
    "bisect run a",
    "grep -Oa b",
  ];
  assert.equal((await aliases(...runningPrograms)).length, runningPrograms.length);
  assert.deepEqual(await aliases("rebase -i --autosquash", "clean -fdx", "push -u origin", "log --oneline"), []);
});
