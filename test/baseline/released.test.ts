import assert from "node:assert/strict";
import { test } from "node:test";
import { readJson, upgraded } from "../support/released.ts";

for (const name of ["baseline-v1", "baseline-v1-all"]) {
  test(`${name} still matches the files it was made from, deep and not`, async () => {
    const box = upgraded(name);
    const { status, scopes } = await box.json("check", "--all");
    assert.deepEqual([status, scopes.sort()], ["match", box.released.scopes.map(({ id }) => id).sort()]);
  });

  test(`writing ${name} again loses nothing`, async () => {
    const box = upgraded(name);
    await box.run("accept", "--all");
    assert.deepEqual(readJson(box.path), box.released);
  });
}

test("it still names the field that changes", async () => {
  const box = upgraded("baseline-v1");
  box.write({ "/srv/shallow/.cursor/hooks.json": { hooks: { stop: [{ command: "./done.sh", env: { A: "2" } }] } } });
  assert.deepEqual(
    (await box.json("check", "--all")).changes.map(({ differs }) => differs),
    [["env"]],
  );
});
