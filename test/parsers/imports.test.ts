// Tests finding the modules that JavaScript and Python source code imports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { findJavascriptImports } from "../../src/parsers/javascript/imports.ts";
import { findPythonImports } from "../../src/parsers/python.ts";

/** Each row: the function, the source, the expected specifiers, whether any is computed, and other expected fields. */
const CASES = [
  [findJavascriptImports, "import a, {b} from './a'; import './b'; export * from \"./c\"", ["./a", "./b", "./c"]],
  [findJavascriptImports, "const a = require(`./a`), b = await import('./b', {with: {}})", ["./a", "./b"]],
  [findJavascriptImports, "// require('./a')\n/* import './b' */ x = \"require('./c')\"", []],
  [findJavascriptImports, "x = /['`]/; require('./a'); if (x) /`/.test(y); require('./b')", ["./a", "./b"]],
  [
    findJavascriptImports,
    "x = `${require('./a')} require('./no')`; y = a / b; require('./b'); z = c / d",
    ["./a", "./b"],
  ],
  [findJavascriptImports, "const x = <T>don't</T>\nimport './a'", ["./a"]],
  [findJavascriptImports, "import type {A} from './types'; import type from './a'; Array.from('./no')", ["./a"]],
  [findJavascriptImports, "export type T = 1\nimport './a'\nrequire('\\x2e/b')", ["./a", "./b"]],
  [findJavascriptImports, "require('./' + name)", [], true],
  [findJavascriptImports, "import(`./handlers/${type}.js`)", [], true],
  [findPythonImports, "import a, b.c as d\nfrom e import (f,\n g as h)", ["a", "b.c", "e", "e.f", "e.g"]],
  [findPythonImports, "from . import a\nfrom ..b import *", [".", ".a", "..b"], false, { starImports: ["..b"] }],
  [findPythonImports, '# import a\n"""\nimport b\n"""\nif x: import c; y = 1', ["c"]],
  [findPythonImports, "def f():\n  yield from g\n  raise E from e\nimport a", ["a"]],
  [findPythonImports, "import_module('a'); __import__(name)", ["a"], true],
];
for (const [findImports, text, specifiers, computed = false, otherFields] of CASES) {
  test(`${findImports.name} finds ${JSON.stringify(specifiers)} in ${JSON.stringify(text)}`, () =>
    assert.deepEqual(findImports(text), { specifiers, computed, ...otherFields }));
}
