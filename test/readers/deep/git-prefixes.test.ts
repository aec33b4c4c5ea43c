// Tests that git's system config and template are read under the prefixes at which git is commonly installed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gitWorld, SHEBANG } from "../../support/git-world.ts";

const XCODE = "/Applications/Xcode.app/Contents/Developer/usr/share/git-core";

for (const [platform, config, templates] of [
  ["darwin", `${XCODE}/gitconfig`, `${XCODE}/templates`],
  ["darwin", "/opt/homebrew/etc/gitconfig", "/opt/homebrew/share/git-core/templates"],
  ["linux", "/usr/local/etc/gitconfig", "/usr/local/share/git-core/templates"],
  ["win32", "C:/Program Files/Git/etc/gitconfig", "C:/Program Files/Git/ucrt64/share/git-core/templates"],
  [
    "win32",
    "~/AppData/Local/Programs/Git/etc/gitconfig",
    "~/AppData/Local/Programs/Git/mingw64/share/git-core/templates",
  ],
])
  test(`reads ${config} and its template on ${platform}`, async () => {
    const files = { [config]: "[core]\nfsmonitor = watch\n", [`${templates}/hooks/post-checkout`]: SHEBANG };
    assert.deepEqual(await gitWorld(files, { platform }).listed(), [
      "core.fsmonitor: watch",
      "post-checkout: ./post-checkout",
    ]);
  });
