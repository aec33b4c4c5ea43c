// Bundles src/ into dist/ with the esbuild that tsx installs. With --if-possible, a missing esbuild is no error,
// because `npm link` runs this script in a clone that has no install.
//
// Parsing code is much of a short run, so there are two self-contained bundles. bin/snare.cjs first loads the small
// cached-check.cjs, and loads main.cjs only if that has no answer. Both are CommonJS, which Node loads faster.
import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";

const root = dirname(import.meta.dirname);
const dist = join(root, "dist");

function findEsbuild() {
  try {
    return createRequire(join(root, "node_modules", "tsx", "package.json"))("esbuild");
  } catch {
    return undefined;
  }
}

/** Lists each source file with its size, change time and hash. The launcher uses the list to detect a stale build. */
function listSources() {
  const names = readdirSync(join(root, "src"), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `src/${name.replaceAll(sep, "/")}`);
  return names.sort().map((name) => {
    const { size, ctimeMs } = statSync(join(root, name));
    return [name, size, ctimeMs, hash("sha256", readFileSync(join(root, name)))];
  });
}

/** Writes by renaming, so that a run that starts during the build never loads half a file. */
function writeAtomically(path, content) {
  writeFileSync(`${path}.${process.pid}`, content);
  renameSync(`${path}.${process.pid}`, path);
}

const esbuild = findEsbuild();
if (!esbuild) {
  if (process.argv.includes("--if-possible")) process.exit(0);
  console.error('Cannot build without the dev dependencies. Run "npm ci" first.');
  process.exit(1);
}

// List the sources before bundling, so that an edit made during the build leaves it marked as stale.
const sources = listSources();
// Do not set `keepNames`: src/machine/git/process/sync-process.ts runs a function's text in a worker, which lacks its helper.
const { outputFiles } = await esbuild.build({
  absWorkingDir: root,
  entryPoints: ["src/cli/cached-check.ts", "src/cli/main.ts"],
  outdir: dist,
  outExtension: { ".js": ".cjs" },
  bundle: true,
  platform: "node",
  format: "cjs",
  target: "node20",
  write: false,
});

// The scan cache is keyed by a digest of the code, which each bundle exports as `build`.
const digest = hash("sha256", outputFiles.map(({ text }) => text).join());
mkdirSync(dist, { recursive: true });
for (const { path, text } of outputFiles) writeAtomically(path, `${text}module.exports.build = "${digest}";\n`);
writeAtomically(join(dist, "sources.json"), JSON.stringify(sources));

// The package includes every dist/*.cjs, so remove any that the build of another commit has left behind.
for (const path of readdirSync(dist).map((name) => join(dist, name)))
  if (path.endsWith(".cjs") && !outputFiles.some((file) => file.path === path)) rmSync(path, { force: true });
