// Bundles src/ into dist/ with the esbuild that tsx installs. With --or-run-source, which the `prepare` script passes,
// a failure to get esbuild is no error if this Node can run the source instead.
//
// Parsing code is much of a short run, so there are two self-contained bundles. bin/snare.cjs first loads the small
// cached-check.cjs, and loads main.cjs only if that has no answer. Both are CommonJS, which Node loads faster.
import { execSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";

const root = dirname(import.meta.dirname);
const dist = join(root, "dist");

/**
 * Installs the dev dependencies in a temporary folder, and returns it. They are missing after `npm link` in a fresh
 * clone, in an installed package, and when npm 11 prepares a git URL for a global install.
 */
function installBuildTools() {
  const folder = mkdtempSync(join(tmpdir(), "gledach-snare-build-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const name of ["package.json", "package-lock.json"])
    if (existsSync(join(root, name))) cpSync(join(root, name), join(folder, name));
  // The flags override the settings of an npm that is running this script.
  const flags = "--no-global --location=project --no-dry-run --include=dev --include=optional --ignore-scripts";
  execSync(`npm install --prefix . ${flags} --no-audit --no-fund`, { cwd: folder, stdio: ["ignore", "ignore", 2] });
  return folder;
}

function loadEsbuild() {
  try {
    const folder = existsSync(join(root, "node_modules", "tsx")) ? root : installBuildTools();
    // pnpm links tsx, and keeps esbuild beside the link's target.
    return createRequire(realpathSync(join(folder, "node_modules", "tsx", "package.json")))("esbuild");
  } catch (error) {
    console.error(`Cannot build gledach-snare, because esbuild could not be installed: ${error.message}`);
    if (!process.argv.includes("--or-run-source") || !process.features.typescript) process.exit(1);
    console.error("It will run from its source, which starts more slowly.");
    process.exit(0);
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

// To prepare a git URL for a global install, npm 11 and older run a second install, with the same flags, in a temporary
// clone. That links the command to the clone, which npm then deletes, and npm still exits 0.
const { _PACOTE_NO_PREPARE_: isPreparingGitUrl, npm_config_global, npm_config_install_links } = process.env;
if (isPreparingGitUrl && npm_config_global === "true" && npm_config_install_links !== "true") {
  console.error("This npm would install a broken link to gledach-snare. Run the command again with --install-links.");
  process.exit(1);
}

const esbuild = loadEsbuild();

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
