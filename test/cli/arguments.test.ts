// Tests the parsing of flags, their values, ids and operands.
import assert from "node:assert/strict";
import { test } from "node:test";
import { parseArguments, tokenize } from "../../src/cli/invocation/arguments.ts";

const [A, B] = ["a".repeat(16), "b".repeat(16)];
const command = { name: "x", operands: "[folder…]", flags: ["--only", "--note", "--json", "-C"] };

const CASES = [
  [["--note", "- text"], { "--note": "- text" }],
  [["--note", "--json is now on"], { "--note": "--json is now on" }],
  [["--note=--json"], { "--note": "--json" }],
  [["--note=a=b", "-C=one"], { "--note": "a=b", "-C": "one" }],
  [["-C", "two", "--", "--json"], { "-C": "two" }, ["--json"]],
  [["--only", A, B.toUpperCase(), "folder", A], { "--only": A }, ["folder", A], [A, B]],
  [["--only", `${A},${B}`], { "--only": `${A},${B}` }, [], [A, B]],
  [[`--only=${A}`, "--json", B], { "--only": A, "--json": "" }, [B], [A]],
  [["--only", A, "--", B], { "--only": A }, [B], [A]],
];
for (const [argv, flags, operands = [], ids = []] of CASES) {
  test(`parses ${argv.join(" ")}`, () =>
    assert.deepEqual(parseArguments(command, tokenize(argv)), {
      flags: new Map(Object.entries(flags)),
      operands,
      ids,
      skipPatterns: [],
    }));
}

test("the flags after one that lacks its value are still parsed", () => {
  const { error, flags } = parseArguments(command, tokenize(["--note", "--data-dir", "there", "--json"]));
  assert.deepEqual([error, [...flags.keys()]], ["--note needs a value", ["--data-dir", "--json"]]);
});
