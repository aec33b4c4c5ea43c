// Tests extracting, from the source of a Claude Code mod, the events that it registers for and its API calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { readMod } from "../../../src/readers/claude/mod-source.ts";

const inRegister = (body) => `export function register(on, options) { ${body} }`;
const ALIASED = "$ is aliased or passed on";

/** Each row: the source, and the expected registrations, API calls and reasons why the analysis is incomplete. */
const CASES = [
  [
    inRegister("on('tool.call', { tool: \"Bash\", a: [1,], }, async ($, e, next) => { await $.http.fetch(u) })"),
    ["tool.call {a: [1], tool: 'Bash'}", "$.http.fetch"],
  ],
  [
    inRegister("on('a', ($: Api, e): void => `${$.env.get('KEY')} $.fs.read()`) // on('b') $.process.run()"),
    ["a", "$.env.get('KEY')"],
  ],
  [
    inRegister("on('a', function* ($) { $?.ui['log']('x'); x.$.fs.read(); x.on('b'); y = { $: 1, on: 2 } })"),
    ["a", "$.ui.log"],
  ],
  [
    "export const register: Register = (hook) => { hook('a', async (api) => api.fs.write(p)); api.no.call() }",
    ["a", "$.fs.write"],
  ],
  [inRegister("on('a', $ => <Text>it's {$.clock.now()}</Text>\n)"), ["a", "$.clock.now"]],
  [inRegister("on(name, () => {})"), ["a registration's event is computed"]],
  [inRegister("on('a', handler)"), ["a", "a handler is defined elsewhere"]],
  [inRegister("setUp(on)"), ["on is aliased or passed on"]],
  ...[
    "helper($)",
    "const x = $",
    "const { http } = $",
    "$[name].fetch()",
    "const h = $.http",
    "f({ $ })",
    "x ? f($) : y",
    "if ($) {}",
  ].map((use) => [inRegister(`on('a', ($) => { ${use} })`), ["a", ALIASED]]),
  [inRegister("on('a', ({ http }) => http.fetch(u))"), ["a", ALIASED]],
  ["export { register } from './other'", ["no registration was found in the module"]],
];
for (const [source, expected] of CASES) {
  test(`finds ${JSON.stringify(expected)} in ${source.replace("export function register(on, options) ", "")}`, () => {
    assert.deepEqual(
      readMod(source, true).map(({ name, filter }) => (filter ? `${name} ${filter}` : name)),
      expected,
    );
  });
}
