// Runs the tests: `node test/run.mjs [--full] [FILE or FOLDER]...`. Each test file gets a process of its own.
// `--full` gives the property and fuzz tests all of their rounds (see support/random.ts).
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { run } from "node:test";
import { compileTests } from "./runner/compile.mjs";
import { reportResults } from "./runner/report.mjs";

/** These folders have the longest files. They start first, so that no core is left idle at the end. */
const SLOW_FOLDERS = /\/test\/(?:e2e|properties)\//;

function exitWithError(message) {
  console.error(`${message}\nUsage: npm test -- [FILE or FOLDER]...`);
  process.exit(2);
}

function findTestFiles(argument) {
  // npm runs a script in the package's folder, and puts the folder that the user was in into INIT_CWD.
  const path = resolve(process.env.INIT_CWD ?? ".", argument);
  if (!existsSync(path)) exitWithError(`There is no file or folder ${argument}.`);
  const names = statSync(path).isDirectory() ? readdirSync(path, { recursive: true }) : [""];
  const files = names.map((name) => join(path, name)).filter((file) => file.endsWith(".test.ts"));
  if (files.length === 0) exitWithError(`There are no tests in ${argument}. The name of a test file ends in .test.ts.`);
  return files.sort();
}

const args = process.argv.slice(2);
const paths = args.filter((argument) => argument !== "--full");
const files = [...new Set((paths.length > 0 ? paths : [import.meta.dirname]).flatMap(findTestFiles))];
files.sort((a, b) => SLOW_FOLDERS.test(b) - SLOW_FOLDERS.test(a));

process.env.TEST_STRENGTH = args.includes("--full") ? "full" : "quick";
// No test uses the network, and loading extra certificates can triple the time that Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;

const folder = realpathSync(mkdtempSync(join(tmpdir(), "snare-tests-")));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

const { compiledFiles, toSourcePaths } = await compileTests(files, folder);
const events = run({ files: compiledFiles, concurrency: availableParallelism() });
process.exitCode = (await reportResults(events, toSourcePaths)) ? 0 : 1;
