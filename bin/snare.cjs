#!/usr/bin/env node
// Runs the build if it is up to date, and otherwise the source, where Node can strip types.
const { existsSync, readdirSync, readFileSync, statSync } = require("node:fs");
const { basename, dirname, join, relative } = require("node:path");

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 12))
  giveUp(`Node 20.12 or newer is needed, and this is ${process.versions.node}`);

const root = dirname(__dirname);
const built = join(root, "dist", "snare.cjs");
const isClone = existsSync(join(root, "src", "cli", "main.ts"));

/** The build lists its sources. One whose size and change time are as they were need not be read again. */
function isFresh() {
  try {
    return JSON.parse(readFileSync(join(root, "dist", "sources.json"), "utf8")).every(([name, size, changed, hash]) => {
      const path = `${root}/${name}`;
      const stats = statSync(path);
      if (stats.size !== size) return false;
      return stats.ctimeMs === changed || require("node:crypto").hash("sha256", readFileSync(path)) === hash;
    });
  } catch {
    return false;
  }
}

/** A footprint holds for the code that made it. A build has its own digest. */
function digestOfSource() {
  const hash = require("node:crypto").createHash("sha256");
  const names = readdirSync(join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  for (const name of names.sort()) hash.update(`${name}\0`).update(readFileSync(join(root, "src", name)));
  return hash.digest("hex");
}

function giveUp(message) {
  console.error(`gledach-snare: ${message}`);
  process.exit(2);
}

async function load() {
  if (existsSync(built) && (!isClone || isFresh())) return require(built);
  if (!isClone) giveUp("this installation has no build; install the package again");
  if (process.features.typescript) return { build: digestOfSource(), ...(await import("../src/cli/main.ts")) };
  const fix = existsSync(join(root, "node_modules", "esbuild")) ? "npm run build" : "npm ci";
  const problem = existsSync(built) ? "the build is older than the source" : "there is no build yet";
  giveUp(`${problem}, and Node ${process.versions.node} cannot run TypeScript. Run "${fix}" in ${root}`);
}

/** How to name this program in a hint: as it was started, if that was by its path in a checkout. */
function program() {
  const script = process.argv[1];
  if (!isClone || !basename(script).startsWith("snare.")) return ["gledach-snare"];
  return ["node", existsSync("bin/snare.mjs") && !relative("bin/snare.mjs", script) ? "bin/snare.mjs" : script];
}

// Node exits 1 on a crash, which here would mean a difference.
process.on("uncaughtException", (error) =>
  giveUp(`internal error, so there is no answer: ${error?.code ?? error?.name}`),
);

async function launch() {
  // Should the command never end and Node run out of things to wait for, that is no answer either.
  process.exitCode = 2;
  const { main, build } = await load();
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const clone = isClone ? root : undefined;
  process.exitCode = await main(process.argv.slice(2), { version, build, clone, program: program() });
}

launch();
