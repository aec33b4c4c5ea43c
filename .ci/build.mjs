// Bundles src/ into dist/ with the esbuild that tsx installs, and lists the sources so that the launcher can tell a
// stale build. With --if-possible a missing esbuild is no error: `npm link` runs this in a clone with no install.
import { hash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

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

const { outputFiles, metafile } = esbuild.buildSync({
  absWorkingDir: root,
  entryPoints: ["src/main.ts"],
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  // Every import() becomes a require, so that nothing needs Node's slower module loader.
  supported: { "dynamic-import": false },
  metafile: true,
  write: false,
});
const sources = Object.keys(metafile.inputs).map((name) => {
  const path = join(root, name);
  const { size, ctimeMs } = statSync(path);
  return [name, size, ctimeMs, hash("sha256", readFileSync(path))];
});

mkdirSync(join(root, "dist"), { recursive: true });
for (const [name, content] of [
  ["snare.cjs", outputFiles[0].contents],
  ["sources.json", JSON.stringify(sources)],
]) {
  const path = join(root, "dist", name);
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}
