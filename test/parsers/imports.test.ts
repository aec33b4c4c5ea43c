import assert from "node:assert/strict";
import { test } from "node:test";
import { javascriptImports } from "../../src/parsers/javascript/imports.ts";
import { pythonImports } from "../../src/parsers/python.ts";

const CASES = [
  [javascriptImports, "import a, {b} from './a'; import './b'; export * from \"./c\"", ["./a", "./b", "./c"]],
  [javascriptImports, "const a = require(`./a`), b = await import('./b', {with: {}})", ["./a", "./b"]],
  [javascriptImports, "// require('./a')\n/* import './b' */ x = \"require('./c')\"", []],
  [javascriptImports, "x = /['`]/; require('./a'); if (x) /`/.test(y); require('./b')", ["./a", "./b"]],
  [javascriptImports, "x = `${require('./a')} require('./no')`; y = a / b; require('./b'); z = c / d", ["./a", "./b"]],
  [javascriptImports, "const x = <T>don't</T>\nimport './a'", ["./a"]],
  [javascriptImports, "import type {A} from './types'; import type from './a'; Array.from('./no')", ["./a"]],
  [javascriptImports, "export type T = 1\nimport './a'\nrequire('\\x2e/b')", ["./a", "./b"]],
  [javascriptImports, "require('./' + name)", [], true],
  [javascriptImports, "import(`./handlers/${type}.js`)", [], true],
  [pythonImports, "import a, b.c as d\nfrom e import (f,\n g as h)", ["a", "b.c", "e", "e.f", "e.g"]],
  [pythonImports, "from . import a\nfrom ..b import *", [".", ".a", "..b"], false, { wholes: ["..b"] }],
  [pythonImports, '# import a\n"""\nimport b\n"""\nif x: import c; y = 1', ["c"]],
  [pythonImports, "def f():\n  yield from g\n  raise E from e\nimport a", ["a"]],
  [pythonImports, "import_module('a'); __import__(name)", ["a"], true],
];
for (const [read, text, specifiers, computed = false, more] of CASES) {
  test(`${read.name} of ${JSON.stringify(text)}`, () =>
    assert.deepEqual(read(text), { specifiers, computed, ...more }));
}
