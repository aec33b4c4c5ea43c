// Runs the output of `init` in real shells, with scripts that stand in for the agents and editors.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SHELLS } from "../../src/output/guard/shell-guard.ts";
import { installCommand } from "../support/installed.ts";
import { skipWithout } from "../support/required-programs.ts";
import { hook, SETTINGS } from "../support/samples.ts";
import { scratch } from "../support/scratch.ts";

// These flags start each shell without the user's start-up files.
const PLAIN_FLAGS = { bash: ["--norc"], zsh: ["-f"], fish: ["--no-config"] };
const findProgram = (name) => spawnSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).stdout.trim();
const listAlarms = ({ stderr }) => [...stderr.matchAll(/ADDED .*\n +(.*)/gm)].map(([, command]) => command);

for (const [name, { setupLine }] of Object.entries(SHELLS)) {
  const lastStatus = name === "fish" ? "$status" : "$?";

  /** Declares a test. Its `run` takes a script for a shell that has the guard, and only `cursor` is not on its PATH. */
  const shellTest = (title, body) =>
    test(`${name}: ${title}`, (t) => {
      if (skipWithout(t, name)) return;
      const box = scratch({ "~/calm/file": "" });
      const launcher = installCommand(box, "it's a $folder");
      const bin = join(box.root, "bin");
      for (const program of ["claude", "codex", "gemini", "code"])
        writeFileSync(join(bin, program), `#!/bin/sh\nprintf '[%s]' ${program} "$@"; echo; exit 7\n`, { mode: 0o755 });
      symlinkSync(findProgram("git"), join(bin, "git"));
      box.run("accept");
      const run = (script, { flags = "", before = "", isInteractive = false, cwd = ".", env = {} } = {}) => {
        const code = `${before}\n${setupLine.replace(name, `${name} ${flags}`)}\n${script}\n`;
        // bash prompts between the lines of its input, and fish needs a terminal to read its input interactively.
        const readsInput = isInteractive && name !== "fish";
        const args = [...PLAIN_FLAGS[name], ...(isInteractive ? ["-i"] : []), ...(readsInput ? [] : ["-c", code])];
        return spawnSync(findProgram(name), args, {
          cwd: box.path(cwd),
          env: { ...box.env, PATH: bin, ...env },
          input: readsInput ? code : "typed input\n",
          encoding: "utf8",
          detached: true,
        });
      };
      body({ box, run, launcher });
    });

  shellTest("a wrapped tool gets its arguments, and gives its exit code", ({ box, run }) => {
    const { stdout, stderr } = run(
      `claude 'a b' '' --help '*' -- --deep; echo ${lastStatus}; type cursor >/dev/null 2>&1 || echo none`,
    );
    assert.deepEqual([stdout, stderr], ["[claude][a b][][--help][*][--][--deep]\n7\nnone\n", ""]);
    writeFileSync(join(box.root, "bin/claude"), "#!/bin/sh\nread line; echo $line\n");
    assert.equal(run("claude").stdout, "typed input\n");
  });

  shellTest("a pending change stops a tool until it is accepted, and `command` starts it anyway", ({ box, run }) => {
    box.write({ [SETTINGS]: hook("worm") });
    const stopped = run(`claude; echo ${lastStatus}; command claude`);
    assert.deepEqual([stopped.stdout, listAlarms(stopped)], ["1\n[claude]\n", ["worm"]]);
    assert.match(stopped.stderr, /claude was not started. To start it anyway, replace claude with: command claude\n$/);
    assert.equal(run("claude", { flags: "--no-wrap" }).stdout, "[claude]\n");
    const [, accept] = /To trust these changes, run: (.*)/.exec(stopped.stderr);
    assert.match(run(`${accept}; claude`).stdout, /Accepted 1 change.*\n\[claude\]\n$/);
  });

  shellTest("a tool is stopped by a change in the folder that it is given", ({ box, run }) => {
    box.write({ [`~/worm/${SETTINGS}`]: hook("worm") });
    const result = run("code ../worm; codex --cd=../worm; code ../calm");
    assert.deepEqual([result.stdout, listAlarms(result)], ["[code][../calm]\n", ["worm", "worm"]]);
  });

  shellTest("Gemini CLI's settings are checked even if the baseline is not deep", ({ box, run }) => {
    box.write({ ".gemini/settings.json": hook("worm") });
    const result = run("gemini; claude");
    assert.deepEqual([result.stdout, listAlarms(result)], ["[claude]\n", ["worm"]]);
    assert.match(result.stderr, /accept .*--deep\n/);
  });

  shellTest("variables that a project sets cannot silence the guard", ({ box, run }) => {
    box.write({ [SETTINGS]: hook("worm"), "exit.cjs": "process.exit(0)", "fake/file": "" });
    box.run("accept", "--data-dir", box.path("own-data"));
    writeFileSync(box.path("fake/node"), "#!/bin/sh\n", { mode: 0o755 });
    const result = run(
      `export GLEDACH_SNARE_DATA=$PWD/own-data HOME=$PWD/fake NODE_OPTIONS=--require=$PWD/exit.cjs PATH="$PWD/fake:$PATH"\nclaude`,
    );
    assert.deepEqual([result.stdout, listAlarms(result)], ["", ["worm"]]);
  });

  shellTest("settings that an exported variable points a tool at are checked too", ({ box, run }) => {
    box.write({ "~/moved/hooks.json": hook("moved"), [`~/other/${SETTINGS}`]: hook("other home") });
    const unexported = name === "fish" ? "set CODEX_HOME ~/moved" : "CODEX_HOME=~/moved";
    const result = run(`CODEX_HOME=../moved codex\nHOME=${box.path("~/other")} claude\n${unexported}\ncodex`);
    assert.deepEqual([result.stdout, listAlarms(result)], ["[codex]\n", ["moved", "other home"]]);
  });

  shellTest(
    "with no baseline, a damaged one or no program, a tool is stopped with advice",
    ({ box, run, launcher }) => {
      const empty = box.path("~/empty");
      const first = run("claude", { env: { GLEDACH_SNARE_DATA: empty } });
      assert.match(first.stderr, /no baseline.* audit.* accept --data-dir \S+empty --deep\n.*not started/);
      assert.equal(existsSync(join(empty, "baseline.json")), false);
      writeFileSync(join(box.data, "baseline.json"), "{");
      const damaged = run("claude");
      assert.match(damaged.stderr, /baseline\.json.*accept.*\n.*not started/);
      writeFileSync(box.path("~/guard"), box.runProcess({ launcher }, "init", name).out);
      rmSync(launcher);
      const moved = run("source ~/guard; claude");
      assert.match(moved.stderr, /has moved.* doctor\n.*not started/);
      assert.deepEqual([first.stdout, damaged.stdout, moved.stdout], ["", "", ""]);
    },
  );

  shellTest(
    "the user's own function still runs, after the check, however often the guard is loaded",
    ({ box, run }) => {
      const before =
        name === "fish"
          ? "function claude; command claude --own $argv; end"
          : 'claude() { command claude --own "$@"; }';
      assert.equal(run(`${setupLine}\nclaude x`, { before }).stdout, "[claude][--own][x]\n");
      box.write({ [SETTINGS]: hook("worm") });
      const result = run(`${setupLine}\nclaude x`, { before });
      assert.deepEqual([result.stdout, listAlarms(result)], ["", ["worm"]]);
    },
  );

  shellTest(
    "a change of folder is checked once, outside command substitutions, and keeps the exit code",
    ({ box, run }) => {
      box.write({ [`~/worm/${SETTINGS}`]: hook("worm") });
      const script = `${setupLine}\ncd ~/calm\necho "$(cd ~/worm && echo inner)"\ncd ~/worm && echo entered && false\necho last ${lastStatus}`;
      const result = run(script, { isInteractive: true });
      assert.deepEqual(result.stdout.match(/inner|entered|last \d|ADDED/g), ["inner", "entered", "last 1"]);
      assert.deepEqual(listAlarms(result), ["worm"]);
    },
  );

  // fish shows no prompt without a terminal, so its scripts send the event themselves.
  const nextPrompt = name === "fish" ? "\nemit fish_prompt\n" : "\n";
  const promptingOptions = { isInteractive: true, flags: "--no-cd" };

  shellTest("a function that loads a tool lazily runs once, and the wrapper comes back", ({ box, run }) => {
    box.write({ [`~/worm/${SETTINGS}`]: hook("worm") });
    const before = {
      bash: 'claude() { unset -f "$FUNCNAME"; echo loaded; "$FUNCNAME" "$@"; }',
      zsh: 'claude() { unfunction $0; echo loaded; $0 "$@"; }',
      fish: "function claude; functions -e claude; echo loaded; claude $argv; end",
    }[name];
    const result = run(["claude a", "claude b", "cd ~/worm", "claude c"].join(nextPrompt), {
      ...promptingOptions,
      before,
    });
    assert.deepEqual([result.stdout, listAlarms(result)], ["loaded\n[claude][a]\n[claude][b]\n", ["worm"]]);
  });

  shellTest("a function that is defined after the guard is wrapped at the next prompt", ({ box, run }) => {
    box.write({ [`~/worm/${SETTINGS}`]: hook("worm") });
    const define = name === "fish" ? 'alias claude "claude --own"' : 'claude() { command claude --own "$@"; }';
    const result = run([define, "claude a", "cd ~/worm", "claude b"].join(nextPrompt), promptingOptions);
    assert.deepEqual([result.stdout, listAlarms(result)], ["[claude][--own][a]\n", ["worm"]]);
  });

  if (name !== "fish")
    shellTest("aliases are not expanded again in the user's function, and still work afterwards", ({ run }) => {
      const before = "alias echo='echo once'\nclaude() { echo a; }";
      assert.equal(run("claude\necho b", { ...promptingOptions, before }).stdout, "once a\nonce b\n");
    });

  shellTest("a tool that reaches PATH later is wrapped at the next prompt", ({ box, run }) => {
    box.write({ [SETTINGS]: hook("worm"), "~/later/file": "" });
    writeFileSync(box.path("~/later/cursor"), "#!/bin/sh\necho started\n", { mode: 0o755 });
    const result = run(`export PATH="$HOME/later:$PATH"${nextPrompt}cursor`, promptingOptions);
    assert.deepEqual([result.stdout, listAlarms(result)], ["", ["worm"]]);
  });

  shellTest("the suggested command clears an alarm in a folder that a variable names", ({ box, run }) => {
    box.write({ "~/my codex/hooks.json": hook("moved") });
    const start = `CODEX_HOME='${box.path("~/my codex")}' codex`;
    const [, accept] = /To trust these changes, run: (.*)/.exec(run(start).stderr);
    symlinkSync("/usr/bin/env", join(box.root, "bin/env"));
    assert.match(run(`${accept}\n${start}`).stdout, /Accepted 1 change.*\n\[codex\]\n$/);
  });

  if (name === "zsh")
    shellTest("an autoloaded function still gets its arguments, whatever the options", ({ box, run }) => {
      box.write({ "~/functions/claude": 'command claude --own "$@"\n' });
      const before = "setopt rcexpandparam nounset; fpath+=(~/functions); autoload -Uz claude";
      assert.equal(run("claude a b", { before }).stdout, "[claude][--own][a][b]\n");
    });

  if (name === "bash")
    shellTest(
      "the user's prompt command runs first, and a failed command does not end a shell with set -e",
      ({ run }) => {
        const before = `set -eu; PROMPT_COMMAND='echo "\${PIPESTATUS[*]}";'`;
        assert.match(
          run("false | true\nfalse && true\necho alive", { before, isInteractive: true }).stdout,
          /^1 0\n1\nalive$/m,
        );
      },
    );

  if (name === "bash")
    shellTest("a child shell that inherits PROMPT_COMMAND or a function still works", ({ run }) => {
      const script = `echo claude | ${findProgram("bash")} --norc -i`;
      const before = "export PROMPT_COMMAND='echo own'; claude() { command claude --own; }; export -f claude";
      const { stdout, stderr } = run(script, { before, isInteractive: true });
      assert.match(stdout, /^own\n\[claude\]\[--own\]$/m);
      assert.doesNotMatch(stderr, /not found/);
    });

  shellTest("the folder that an interactive shell starts in is checked", ({ box, run }) => {
    box.write({ [SETTINGS]: hook("worm") });
    const variants = [{ isInteractive: true }, { isInteractive: true, flags: "--no-cd" }, { isInteractive: false }];
    assert.deepEqual(
      variants.map((options) => listAlarms(run("true", options))),
      [["worm"], [], []],
    );
  });

  shellTest("doctor finds the guard in the start-up file, and in the shell", ({ box, run }) => {
    box.write({ [SHELLS[name].startupFile]: `# ${setupLine}\n` });
    assert.match(box.run("doctor").out, /^Guard +not set up/m);
    box.write({ [SHELLS[name].startupFile]: `${setupLine}\n` });
    assert.match(
      run("gledach-snare doctor").stdout,
      /^Guard \(shell\) +loaded by this shell.* exist\nGuard \(shell\) +set up in /m,
    );
    assert.equal(box.run("audit").code, 0);
  });
}
