#!/usr/bin/env node
// The launcher. It runs the build in dist/ if that is up to date, and otherwise the source, if Node can strip types.
// It first offers the command to src/cli/cached-check.ts, and loads src/cli/main.ts only if that has no answer.
const { existsSync, readdirSync, readFileSync, statSync } = require("node:fs");
const { basename, dirname, join, relative } = require("node:path");

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 12))
  exitWithError(`Node 20.12 or newer is needed, and this is ${process.versions.node}`);

const root = dirname(__dirname);
const isClone = existsSync(join(root, "src", "cli", "main.ts"));

function exitWithError(message) {
  console.error(`gledach-snare: ${message}`);
  process.exit(2);
}

/** Compares the sources with the build's list of them. A file with the same size and change time is not read. */
function isBuildFresh() {
  try {
    return JSON.parse(readFileSync(join(root, "dist", "sources.json"), "utf8")).every(([name, size, ctimeMs, hash]) => {
      const path = `${root}/${name}`;
      const stats = statSync(path);
      if (stats.size !== size) return false;
      return stats.ctimeMs === ctimeMs || require("node:crypto").hash("sha256", readFileSync(path)) === hash;
    });
  } catch {
    return false;
  }
}

/** The scan cache is keyed by a digest of the code. A bundle exports its digest, but the source has to be hashed. */
function hashSources() {
  const hash = require("node:crypto").createHash("sha256");
  const names = readdirSync(join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  for (const name of names.sort()) hash.update(`${name}\0`).update(readFileSync(join(root, "src", name)));
  return hash.digest("hex");
}

/** Returns a function that loads an entry point by name. That function returns its exports and the digest `build`. */
function chooseLoader() {
  const hasBuild = existsSync(join(root, "dist", "cached-check.cjs"));
  if (hasBuild && (!isClone || isBuildFresh())) return (name) => require(join(root, "dist", `${name}.cjs`));
  if (!isClone) exitWithError("this installation has no build; install the package again");
  if (process.features.typescript) {
    const build = hashSources();
    return async (name) => ({ build, ...(await import(`../src/cli/${name}.ts`)) });
  }
  const fix = existsSync(join(root, "node_modules", "esbuild")) ? "npm run build" : "npm ci";
  const problem = hasBuild ? "the build is older than the source" : "there is no build yet";
  exitWithError(`${problem}, and Node ${process.versions.node} cannot run TypeScript. Run "${fix}" in ${root}`);
}

/** Returns the words by which hints name this program. A script in a clone is named by its path. */
function getProgramWords() {
  const script = process.argv[1];
  if (!isClone || !basename(script).startsWith("snare.")) return ["gledach-snare"];
  return ["node", existsSync("bin/snare.mjs") && !relative("bin/snare.mjs", script) ? "bin/snare.mjs" : script];
}

async function run(argv) {
  const load = chooseLoader();
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const launch = { version, clone: isClone ? root : undefined, program: getProgramWords() };

  const { tryCachedCheck, build: firstBuild } = await load("cached-check");
  const attempt = tryCachedCheck(argv, { ...launch, build: firstBuild });
  if (attempt.isAnswered) return 0;

  const { main, build } = await load("main");
  // The digests differ if dist/ was rebuilt just now. The attempt's cache key is then for other code.
  return main(argv, { ...launch, build, cacheAttempt: build === firstBuild ? attempt : undefined });
}

// Node exits 1 on a crash, and here 1 means that something changed.
process.on("uncaughtException", (error) =>
  exitWithError(`internal error, so there is no answer: ${error?.code ?? error?.name}`),
);

// If the command never finishes and Node runs out of things to wait for, the exit code must not be 0.
process.exitCode = 2;
run(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
