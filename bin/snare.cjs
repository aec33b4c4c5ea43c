#!/usr/bin/env node
// The launcher. It runs the build in dist/ if that is up to date, and otherwise the source, if Node can strip types.
// It first offers the command to src/cli/cached-check.ts, and loads src/cli/main.ts only if that has no answer.

// Node 21.0 to 21.6 lack `crypto.hash`. This file avoids newer syntax, such as `?.`, so that an old Node gets this far.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 12) || (major === 21 && minor < 7))
  exitWithError(`Node 20.12 or newer is needed (but not 21.0 to 21.6), and this is ${process.versions.node}`);

const { existsSync, readdirSync, readFileSync, statSync } = require("node:fs");
const { basename, dirname, join, relative, sep } = require("node:path");

const root = dirname(__dirname);
const has = (path) => existsSync(join(root, path));
const hasBuild = has("dist/cached-check.cjs");
const isInNodeModules = root.split(sep).includes("node_modules");
// An unpacked tarball has the source too, but its build comes without the list of sources.
const isClone = !isInNodeModules && has("src") && (!hasBuild || has("dist/sources.json"));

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

/** Node refuses to strip types under node_modules by itself, so this does it for our own source. */
function stripOwnTypes() {
  const { registerHooks, stripTypeScriptTypes } = require("node:module");
  const sourceUrl = `${require("node:url").pathToFileURL(join(root, "src"))}/`;
  // Remove Node's own listener, which would warn that this API is experimental. A quiet check must print nothing.
  process.removeAllListeners("warning");
  registerHooks({
    load(url, context, nextLoad) {
      if (!url.startsWith(sourceUrl)) return nextLoad(url, context);
      return { format: "module", source: stripTypeScriptTypes(readFileSync(new URL(url), "utf8")), shortCircuit: true };
    },
  });
}

/** Returns a function that loads an entry point by name. That function returns its exports and the digest `build`. */
function chooseLoader() {
  if (hasBuild && (!isClone || isBuildFresh())) return (name) => require(join(root, "dist", `${name}.cjs`));
  if (!process.features.typescript) {
    const problem = hasBuild ? "the build is older than the source" : "this copy has not been built";
    exitWithError(
      `${problem}, and Node ${process.versions.node} cannot run TypeScript. ` +
        `Use Node 22.18 or newer, or run: node "${join(root, ".ci", "build.mjs")}"`,
    );
  }
  if (isInNodeModules && !process.versions.bun) stripOwnTypes();
  const build = hashSources();
  return async (name) => ({ build, ...(await import(`../src/cli/${name}.ts`)) });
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
  const executable = { node: process.execPath, script: __filename };
  const launch = { version, clone: isClone ? root : undefined, program: getProgramWords(), executable };

  const { tryCachedCheck, build: firstBuild } = await load("cached-check");
  const attempt = tryCachedCheck(argv, { ...launch, build: firstBuild });
  if (attempt.isAnswered) return 0;

  const { main, build } = await load("main");
  // The digests differ if dist/ was rebuilt just now. The attempt's cache key is then for other code.
  return main(argv, { ...launch, build, cacheAttempt: build === firstBuild ? attempt : undefined });
}

// Node exits 1 on a crash, and here 1 means that something changed.
process.on("uncaughtException", (error) =>
  exitWithError(`internal error, so there is no answer: ${Object(error).code || Object(error).name}`),
);

// If the command never finishes and Node runs out of things to wait for, the exit code must not be 0.
process.exitCode = 2;
run(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
