// Bundles src/ into dist/ with the esbuild that tsx installs, and lists the sources so that the launcher can tell a
// stale build. With --if-possible a missing esbuild is no error: `npm link` runs this in a clone with no install.
//
// Parsing code is much of a short run, so there are two files. snare.cjs has what a default check runs: all that
// main.ts imports, statically or with `import(/* eager */ …)`. rest.cjs has what every other `import()` loads.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, posix, sep } from "node:path";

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

const IMPORT = /\bimport\((\/\* eager \*\/ )?"(\.[^"]+)"\)/g;
const names = readdirSync(join(root, "src"), { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => `src/${name.replaceAll(sep, "/")}`);
const sources = [];
const texts = new Map();
const lazy = new Set(["src/main.ts"]);
for (const name of names.sort()) {
  const { size, ctimeMs } = statSync(join(root, name));
  const bytes = readFileSync(join(root, name));
  sources.push([name, size, ctimeMs, hash("sha256", bytes)]);
  const eager = [];
  const text = bytes.toString().replace(IMPORT, (_all, isEager, written) => {
    if (isEager)
      return `Promise.resolve(eager${eager.push(`import * as eager${eager.length} from "${written}";`) - 1})`;
    const target = posix.join(posix.dirname(name), written);
    lazy.add(target);
    return `import("./rest.cjs").then((rest) => rest["${target}"])`;
  });
  texts.set(join(root, name), [`//! ${name}`, text, ...eager].join("\n"));
}
texts.set(join(root, "rest.ts"), [...lazy].map((name) => `export * as "${name}" from "./${name}";`).join("\n"));

const rewritten = {
  name: "rewritten",
  setup(build) {
    build.onResolve({ filter: /^rest$/ }, () => ({ path: join(root, "rest.ts") }));
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({ contents: texts.get(path), loader: "ts" }));
  },
};
// rest imports main too, so all of main's code goes to the chunk that the two share, and its own file is not needed.
const { outputFiles } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: { main: "src/main.ts", rest: "rest" },
  external: ["./rest.cjs"],
  chunkNames: "snare",
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  bundle: true,
  splitting: true,
  legalComments: "inline",
  platform: "node",
  format: "esm",
  plugins: [rewritten],
  write: false,
});

/** esbuild splits only ES modules, and Node loads CommonJS faster. */
function built(name) {
  const { text } = outputFiles.find(({ path }) => path.endsWith(name));
  const options = { format: "cjs", target: "node20", banner: '"use strict";', supported: { "dynamic-import": false } };
  const { code } = esbuild.transformSync(text, options);
  // A copy has plain properties where the exports have getters.
  return [name, code.replace('require("./snare.cjs")', "{ ...$& }")];
}

mkdirSync(join(root, "dist"), { recursive: true });
for (const [name, content] of [built("rest.cjs"), built("snare.cjs"), ["sources.json", JSON.stringify(sources)]]) {
  const path = join(root, "dist", name);
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}
