// Tests which file events reach the owner of a watched path, on each simulated platform.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWatchers } from "../../src/machine/watchers.ts";
import { simulateFileEvents, until } from "../support/file-events.ts";
import { link } from "../support/scratch.ts";
import { world } from "../support/world.ts";

/** Each path is its own owner. `takeOwners` returns the owners that have had an event since its last call. */
async function watchPaths(t, box, ...paths) {
  const system = simulateFileEvents(t, box);
  const owners = new Set();
  const watchers = createWatchers(box.machine, (owner) => owners.add(owner));
  const rewatch = (...some) => watchers.watch(new Map(some.map((path) => [path, [{ path, isListed: false }]])));
  rewatch(...paths);
  await system.waitForStream();
  const takeOwners = () => [...owners].filter((owner) => owners.delete(owner)).sort();
  return { system, watchers, rewatch, takeOwners };
}

for (const platform of ["darwin", "win32"]) {
  test(`${platform}: an event reaches only the owner of its path, in any letter case or Unicode form`, async (t) => {
    const box = world({ "Café/a.sh": "", "other/a.sh": "" }, { platform });
    const app = box.machine.cwd();
    const { system, takeOwners } = await watchPaths(t, box, `${app}/Café/a.sh`, `${app}/other/a.sh`);
    system.emit("change", `${app}/CAFE\u0301/A.SH`);
    assert.deepEqual(takeOwners(), [`${app}/Café/a.sh`]);
  });

  test(`${platform}: unrelated files cause no event and no read`, async (t) => {
    const box = world({ "hooks/a.sh": "" }, { platform });
    const { home } = box.machine;
    const { system, watchers, takeOwners } = await watchPaths(t, box, `${home}/app/hooks/a.sh`);
    box.touched.length = 0;
    for (const name of ["notes.txt", "app/hooks/b.sh", "app/node_modules/x/hooks/a.sh", "Cache/a.sh"])
      system.write({ [`${home}/${name}`]: "" });
    assert.deepEqual([takeOwners(), box.touched, watchers.isOutdated()], [[], [], false]);
  });
}

test("macOS: each root has one watcher, and a link is followed into another root", async (t) => {
  const files = {
    "/etc": link("private/etc"),
    "/private/etc/codex/config.toml": "",
    "/Volumes/Work/app/a.sh": "",
    "a.sh": link("../../../Volumes/Work/app/a.sh"),
  };
  const box = world(files, { platform: "darwin" });
  const paths = ["/etc/codex/config.toml", "/Users/dev/app/a.sh", "/Users/.git", "/.git"];
  const { system, takeOwners } = await watchPaths(t, box, ...paths);
  assert.deepEqual(system.listWatchedFolders(), ["/Users", "/Volumes/Work", "/private/etc"]);
  system.emit("change", "/private/etc/codex/config.toml");
  system.emit("change", "/Volumes/Work/app/a.sh");
  assert.deepEqual(takeOwners(), ["/Users/dev/app/a.sh", "/etc/codex/config.toml"]);
});

test("macOS: a root that is no longer needed is closed at the next reset, and the others stay open", async (t) => {
  const box = world({ "/opt/a.sh": "" }, { platform: "darwin" });
  const { system, watchers } = await watchPaths(t, box, "/opt/a.sh", "/Users/dev/app/a.sh");
  watchers.watch(new Map([["/opt/a.sh", []]]));
  assert.deepEqual(system.listWatchedFolders(), ["/Users", "/opt"]);
  watchers.reset();
  assert.deepEqual([system.listWatchedFolders(), system.openCount], [["/Users"], 2]);
});

test("Windows: a path with a short name gets the events of its long name", async (t) => {
  const box = world({ "C:/PROGRA~1/a.sh": "" }, { platform: "win32" });
  const { real } = box.machine.files;
  box.machine.files.real = (path) => real(path)?.replace("PROGRA~1", "Program Files");
  const { system, takeOwners } = await watchPaths(t, box, "C:/PROGRA~1/a.sh");
  system.emit("change", "C:/Program Files/a.sh");
  assert.deepEqual(takeOwners(), ["C:/PROGRA~1/a.sh"]);
});

test("Windows: a share has one watcher, which reports the files directly in it", async (t) => {
  const box = world({ "//server/share/a.sh": "" }, { platform: "win32" });
  box.machine.files.real = (path) => (path === "//server/share" ? `${path}/` : path);
  const { system, takeOwners } = await watchPaths(t, box, "//server/share/a.sh");
  assert.deepEqual(system.listWatchedFolders(), ["//server/share/"]);
  system.emit("change", "//server/share/a.sh");
  assert.deepEqual(takeOwners(), ["//server/share/a.sh"]);
});

test("Windows: a folder that is turned into a junction is followed to its target", async (t) => {
  const box = world({ "hooks/keep": "", "target/a.sh": "" }, { platform: "win32" });
  const path = "C:/Users/dev/app/hooks/a.sh";
  const { system, watchers, rewatch, takeOwners } = await watchPaths(t, box, path);
  box.write({ hooks: link("target") });
  system.emit("change", "C:/Users/dev/app/hooks");
  assert.deepEqual([takeOwners(), watchers.isOutdated()], [[path], true]);
  rewatch(path);
  system.emit("change", "C:/Users/dev/app/target/a.sh");
  assert.deepEqual(takeOwners(), [path]);
});

test("Windows: a link that was retargeted during an overflow is followed to its new target", async (t) => {
  const box = world({ "old/a.sh": "", "new/a.sh": "", hooks: link("old") }, { platform: "win32" });
  const path = "C:/Users/dev/app/hooks/a.sh";
  const { system, watchers, rewatch, takeOwners } = await watchPaths(t, box, path);
  box.write({ hooks: link("new") });
  system.overflow();
  await until(() => takeOwners().includes(path));
  assert.equal(watchers.isOutdated(), true);
  rewatch(path);
  system.emit("change", "C:/Users/dev/app/new/a.sh");
  assert.deepEqual(takeOwners(), [path]);
});

test("an owner whose folder was replaced stays outdated while only other owners are watched again", async (t) => {
  const box = world({ "one/a.sh": "", "two/a.sh": "" });
  const [one, two] = ["/home/dev/app/one/a.sh", "/home/dev/app/two/a.sh"];
  const { system, watchers, rewatch } = await watchPaths(t, box, one, two);
  system.emit("rename", "/home/dev/app/one");
  rewatch(two);
  assert.equal(watchers.isOutdated(), true);
  rewatch(one);
  assert.equal(watchers.isOutdated(), false);
});
