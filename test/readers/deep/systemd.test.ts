// Tests the systemd user units that --deep reads.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { emptyFiles, listHooks, listScripts } from "../../support/agent-worlds.ts";
import { link, readAllFiles } from "../../support/scratch.ts";
import { DOWNLOAD, rankEdit, worldFromPartialFixture } from "../../support/startup-files.ts";
import { world } from "../../support/world.ts";

const UNITS = "~/.config/systemd/user";
const UNIT = `${UNITS}/a-b.service`;
const service = (...lines) => ["[Service]", ...lines, ""].join("\n");

for (const platform of ["linux", "darwin", "win32"])
  test(`on ${platform}, reads a unit, its drop-in and its timer and follows their scripts, only with --deep`, async () => {
    const box = worldFromPartialFixture("systemd", { platform });
    assert.deepEqual(await box.entries(), []);
    assert.deepEqual(await listHooks(box), [
      "ExecStart /usr/bin/python3 run.py --all",
      "ExecStartPre -/bin/sh check.sh",
      "ExecStopPost /bin/sh report.sh",
      "timer starts backup.service",
    ]);
    assert.deepEqual(await listScripts(box), ["backup/check.sh", "backup/report.sh", "backup/run.py"]);
  });

for (const [title, edit] of [
  ["a new description and log path", (text) => text.replace("Back up", "Save").replace(".log", ".txt")],
  ["a byte-order mark and CRLF", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["a comment inside a continued line", (text) => text.replace("\\\n", "\\\n; why\n")],
  ["a timeout, a limit and an order", (text) => `${text}TimeoutStartSec=5\nMemoryMax=1G\n[Unit]\nAfter=a.target\n`],
])
  test(`${title} in a unit raises no alarm`, async () => {
    const box = worldFromPartialFixture("systemd");
    const name = `${UNITS}/backup.service`;
    assert.deepEqual(await box.after({ [name]: edit(readFileSync(box.place(name), "utf8")) }, "--deep"), []);
  });

for (const [title, edit, changes] of [
  ["a changed command", { [UNIT]: service("ExecStart=b") }, ["CHANGED ExecStart"]],
  ["a new working folder", { [UNIT]: service("ExecStart=a", "WorkingDirectory=/x") }, ["CHANGED ExecStart"]],
  [
    "a command after a comment that ends in \\",
    { [UNIT]: service("ExecStart=a", "# \\", "ExecStop=b") },
    ["ADDED ExecStop"],
  ],
  ["a drop-in for every service", { [`${UNITS}/service.d/x.conf`]: service("ExecStartPre=b") }, ["ADDED ExecStartPre"]],
  ["a drop-in that sets a variable", { [`${UNIT}.d/x.conf`]: service("Environment=A=1") }, ["ADDED unit"]],
  ["a socket", { [`${UNITS}/a-b.socket`]: "[Socket]\nListenStream=80\n" }, ["ADDED socket"]],
  [
    "a link to a missing unit",
    { [`${UNITS}/default.target.wants/x.service`]: link("../x.service") },
    ["ADDED enabled"],
  ],
  [
    "a unit in the data folder",
    { "~/.local/share/systemd/user/x.service": service("ExecStart=b") },
    ["ADDED ExecStart"],
  ],
  ["a unit in user.control", { [`${UNITS}.control/x.service`]: service("ExecStart=b") }, ["ADDED ExecStart"]],
  ["a Quadlet file", { "~/.config/containers/systemd/x.container": service("ExecStartPre=b") }, ["ADDED ExecStartPre"]],
  ["a variable of the manager", { [`${UNITS}.conf`]: "[Manager]\nDefaultEnvironment=A=1\n" }, ["ADDED unit"]],
  ["a loader in environment.d", { "~/.config/environment.d/x.conf": "LD_PRELOAD=/x.so\nA=1\n" }, ["ADDED env"]],
  ["a masked unit", { [`${UNITS}/x.service`]: link("/dev/null") }, []],
  ["an editor's backup", { [`${UNIT}~`]: service("ExecStart=b") }, []],
  ["a broken section header", { [UNIT]: `${service("ExecStart=a")}[Install\n` }, ["ADDED unreadable"]],
])
  test(`${title} gives ${changes.join() || "no alarm"}`, async () => {
    assert.deepEqual(await world({ [UNIT]: service("ExecStart=a") }).after(edit, "--deep"), changes);
  });

for (const [title, files] of [
  ["a specifier", { [UNIT]: service("ExecStart=%h/jobs/b") }],
  ["prefixes", { [UNIT]: service("ExecStart=-@/bin/sh name %h/jobs/b") }],
  ["an escape", { [UNIT]: service("ExecStart=/bin/sh '%h/jobs/\\x62'") }],
  ["a second command", { [UNIT]: service("ExecStart=/bin/true ; /bin/sh jobs/b") }],
  ["a variable of several words", { [UNIT]: service('Environment="A=-e jobs/b"', "ExecStart=/bin/sh $A") }],
  ["standard input", { [UNIT]: service("ExecStart=/bin/sh", "StandardInput=file:%h/jobs/b") }],
  ["a search path", { [UNIT]: service("ExecStart=b", "ExecSearchPath=%h/jobs") }],
  [
    "the folder of a prefix's drop-in",
    { [UNIT]: service("ExecStart=/bin/sh b"), [`${UNITS}/a-.service.d/x.conf`]: service("WorkingDirectory=-%h/jobs") },
  ],
  [
    "an enabled instance of a template",
    {
      [`${UNITS}/a@.service`]: service("ExecStart=/bin/sh %h/%I"),
      [`${UNITS}/x.target.wants/a@jobs-b.service`]: link("x"),
    },
  ],
  [
    "an environment file",
    { [UNIT]: service("EnvironmentFile=-%h/a.env", "ExecStart=/bin/sh ${A}"), "~/a.env": "A=jobs/b" },
  ],
])
  test(`follows a command to its script through ${title}`, async () => {
    assert.deepEqual(await listScripts(world({ ...files, "~/jobs/b": "#!/bin/sh\n" })), ["jobs/b"]);
  });

test("a relative path is not looked up in the project", async () => {
  const box = world({ [UNIT]: service("ExecStart=/bin/sh a.sh"), ...emptyFiles("a.sh") });
  assert.deepEqual(await listScripts(box), []);
});

test("in an environment file, a new token is quiet, and a loader or an argument of the command is not", async () => {
  const box = world({ [UNIT]: service("EnvironmentFile=%h/a.env", "ExecStart=a $OPTIONS"), "~/a.env": "TOKEN=1\n" });
  assert.deepEqual(await box.after({ "~/a.env": "TOKEN=2\n" }, "--deep"), []);
  assert.deepEqual(await box.after({ "~/a.env": "OPTIONS=-x\nLD_PRELOAD=/x.so\n" }), ["ADDED env", "ADDED env"]);
});

test("a variable in a section that systemd ignores does not mask a change to the real one", async () => {
  const unit = (value) => ({
    [UNIT]: service("ExecStart=a", `Environment=A=${value}`, "[Install]", "Environment=A=1"),
  });
  assert.deepEqual(await world(unit(1)).after(unit(2), "--deep"), ["CHANGED ExecStart"]);
});

for (const lines of [
  [`ExecStart=/bin/sh -c "${DOWNLOAD}"`],
  [`Environment="A=${DOWNLOAD}"`, "ExecStart=/bin/sh -c ${A}"],
  ["ExecStart=/bin/sh", `StandardInputData=${btoa(DOWNLOAD)}`],
])
  test(`ranks ${lines.join(" ")} as high`, async () => {
    assert.equal(await rankEdit(world(), { [UNIT]: service(...lines) }), "high");
  });

test("never shows or stores the values of variables and credentials", async () => {
  const box = world();
  await box.run("accept", "--deep");
  const secrets = ["Environment=A=made-up-1", "SetCredential=a:made-up-2"];
  box.write({ [UNIT]: service("ExecStart=a", ...secrets), [`${UNIT}.d/x.conf`]: service(...secrets) });
  for (const args of [["check", "--patch"], ["explain", "--deep"], ["audit"], ["list", "--json"], ["accept"]])
    assert.doesNotMatch((await box.run(...args)).out, /made-up/);
  assert.doesNotMatch(readAllFiles(box.data), /made-up/);
});

test("says that a unit with hundreds of commands is only partly followed", async () => {
  const box = world({ [UNIT]: service(...Array.from({ length: 600 }, (_, index) => `ExecStart=a ${index}`)) });
  assert.match((await box.run("list", "--deep")).out, /partly followed: its unit has too many commands/);
});
