// Bundles src/ into dist/ with the esbuild that tsx installs, and lists the sources so that the launcher can tell a
// stale build. With --if-possible a missing esbuild is no error: `npm link` runs this in a clone with no install.
//
// Parsing code is much of a short run, so there are three files. snare.cjs has what a check needs when its footprint
// holds: all that main.ts imports. scan.cjs has what a default scan adds, which is imported as `import(/* scan */ …)`,
// and rest.cjs what every other `import()` loads. `import(/* eager */ …)` puts a module in its importer's file.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, posix, sep } from "node:path";

const root = dirname(import.meta.dirname);

function findEsbuild() {
  try {
    return createRequire(join(root, "node_modules", "tsx", "package.json"))("esbuild");
  } catch {
    return undefined;
  }
}

const esbuild = findEsbuild();
if (!esbuild) {
  if (process.argv.includes("--if-possible")) process.exit(0);
  console.error('Cannot build without the dev dependencies. Run "npm ci" first.');
  process.exit(1);
}

const IMPORT = /\bimport\((?:\/\* (eager|scan) \*\/ )?"(\.[^"]+)"\)/g;
const names = readdirSync(join(root, "src"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `src/${name.replaceAll(sep, "/")}`);
const sources = [];
const texts = new Map();
const lazy = { scan: new Set(), rest: new Set() };
for (const name of names.sort()) {
  const { size, ctimeMs } = statSync(join(root, name));
  const bytes = readFileSync(join(root, name));
  sources.push([name, size, ctimeMs, hash("sha256", bytes)]);
  const eager = [];
  const text = bytes.toString().replace(IMPORT, (_all, mark, written) => {
    if (mark === "eager")
      return `Promise.resolve(eager${eager.push(`import * as eager${eager.length} from "${written}";`) - 1})`;
    const target = posix.join(posix.dirname(name), written);
    const file = mark ?? "rest";
    lazy[file].add(target);
    return `import("./${file}.cjs").then((file) => file.${file}Modules["${target}"])`;
  });
  texts.set(join(root, name), [`//! ${name}`, text, ...eager].join("\n"));
}
for (const [file, earlier] of [
  ["scan", "./src/cli/main.ts"],
  ["rest", "scan"],
]) {
  const modules = [...lazy[file]];
  const imports = modules.map((name, index) => `import * as module${index} from "./${name}";`);
  const table = `export const ${file}Modules = { ${modules.map((name, index) => `"${name}": module${index}`)} };`;
  texts.set(join(root, `${file}.ts`), [`export * from "${earlier}";`, ...imports, table].join("\n"));
}

const rewritten = {
  name: "rewritten",
  setup(build) {
    build.onResolve({ filter: /^(scan|rest)$/ }, ({ path }) => ({ path: join(root, `${path}.ts`) }));
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: texts.get(path), loader: "ts" }));
  },
};
// Each entry imports the one before, whose code so goes to a chunk that they share. Its own file is then not needed.
const { outputFiles } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: { main: "src/cli/main.ts", scan: "scan", rest: "rest" },
  external: ["./scan.cjs", "./rest.cjs"],
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  splitting: true,
  legalComments: "inline",
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [rewritten],
  write: false,
});

const holding = (declaration) => outputFiles.find(({ text }) => text.includes(declaration));
const files = {
  "rest.cjs": holding("var restModules ="),
  "scan.cjs": holding("var scanModules ="),
  "snare.cjs": holding("async function main("),
};
const digest = hash("sha256", outputFiles.map(({ text }) => text).join());

const renamed = new Map(Object.entries(files).map(([name, { path }]) => [`./${basename(path)}`, `./${name}`]));

/** esbuild splits only ES modules, and Node loads CommonJS faster. Its own conversion makes a getter of every export. */
function built([name, { text }]) {
  const required = (from) => `require("${renamed.get(from) ?? from}")`;
  const code = text
    .replace(
      /^import (\{[^}]*\}) from "(.+)";$/gm,
      (_all, list, from) => `var ${list.replaceAll(" as ", ": ")} = ${required(from)};`,
    )
    .replace(/\bimport\("(\.\/\w+\.cjs)"\)/g, (_all, from) => `Promise.resolve(${required(from)})`)
    .replace(
      /^export (\{[^}]*\});$/m,
      (_all, list) => `module.exports = ${list.replace(/(\S+) as (\w+)/g, "$2: $1")};`,
    );
  return [name, `"use strict";\n${code}module.exports.build = "${digest}";\n`];
}

mkdirSync(join(root, "dist"), { recursive: true });
for (const [name, content] of [...Object.entries(files).map(built), ["sources.json", JSON.stringify(sources)]]) {
  const path = join(root, "dist", name);
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}
