// Runs the tests: `node test/run.mjs [--full] [FILE or FOLDER]...`.
// Without `--full`, the property and fuzz tests run fewer rounds (support/random.ts), and most commands run in a thread
// instead of a process of their own (support/scratch.ts).
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { run } from "node:test";
import { compileTests } from "./runner/compile.mjs";
import { reportResults } from "./runner/report.mjs";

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

/**
 * Each batch of files shares a process, because Node runs code much faster once it has warmed up. So a test must undo
 * any change to global state. The e2e files stay apart: they start many programs, which is slow from a large process.
 */
function splitIntoBatches(files) {
  const cores = availableParallelism();
  const batches = Array.from({ length: 2 * cores }, () => []);
  for (const [index, file] of files.entries())
    batches[(file.includes("/test/e2e/") ? 0 : cores) + (index % cores)].push(file);
  return batches.filter((batch) => batch.length > 0);
}

const args = process.argv.slice(2);
const paths = args.filter((argument) => argument !== "--full");
const files = [...new Set((paths.length > 0 ? paths : [import.meta.dirname]).flatMap(findTestFiles))];

process.env.TEST_STRENGTH = args.includes("--full") ? "full" : "quick";
// No test uses the network, and loading extra certificates can triple the time that Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;

const folder = realpathSync(mkdtempSync(join(tmpdir(), "snare-tests-")));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

const batches = splitIntoBatches(files);
const { compiledFiles, toSourcePaths } = await compileTests(batches, folder);
const events = run({ files: compiledFiles, concurrency: compiledFiles.length });
process.exitCode = (await reportResults(events, batches, toSourcePaths)) ? 0 : 1;
