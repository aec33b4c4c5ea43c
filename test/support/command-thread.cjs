// Runs commands of the built program in a worker thread, which costs a fraction of starting Node for each of them.
// `main` is async. Running it in a second thread lets a test wait for it without `await`, as with `spawnSync`.
const { join } = require("node:path");
const threads = require("node:worker_threads");

const ROOT = join(__dirname, "../..");
const TIMEOUT_MS = 120_000;

let thread;

function startThread() {
  const { port1, port2 } = new threads.MessageChannel();
  const isDone = new Int32Array(new SharedArrayBuffer(4));
  const worker = new threads.Worker(__filename, {
    workerData: { port: port2, isDone },
    transferList: [port2],
    // The default stack of 4 MB would hide an overflow that a real process hits. A small heap makes git start faster.
    resourceLimits: { stackSizeMb: 1, maxYoungGenerationSizeMb: 8 },
  });
  worker.unref();
  return { worker, port: port1, isDone };
}

/**
 * Runs one command and waits for it. Returns `{ code, signal, out, err }`, like `runProcess` in scratch.ts.
 * System paths such as /etc are redirected to below `request.systemRoot` (see own-system.cjs).
 */
exports.runInThread = ({ cwd, ...request }) => {
  thread ??= startThread();
  const { worker, port, isDone } = thread;
  const previousFolder = process.cwd();
  // All threads share the current folder, and only the main thread may change it.
  process.chdir(cwd);
  Atomics.store(isDone, 0, 0);
  port.postMessage(request);
  const outcome = Atomics.wait(isDone, 0, 0, TIMEOUT_MS);
  process.chdir(previousFolder);
  if (outcome === "timed-out") {
    worker.terminate();
    thread = undefined;
    throw new Error(`The command did not end: ${request.args.join(" ")}`);
  }
  const result = threads.receiveMessageOnPort(port).message;
  if (result instanceof Error) throw result;
  return result;
};

/** Calls `main` and collects the output. Unlike the launcher, this does not try cli/cached-check.ts first. */
async function runCommand({ args, env, launcher, systemRoot }) {
  require("./own-system.cjs").root = systemRoot;
  process.env = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  const { main, build } = require(join(ROOT, "dist/main.cjs"));
  const { version } = require(join(ROOT, "package.json"));
  const output = { out: "", err: "" };
  const stream = (name) => ({
    write: (text) => {
      output[name] += text;
    },
    isTerminal: () => false,
  });
  const launch = { version, build, clone: ROOT, program: ["node", launcher] };
  const code = await main(args, launch, { out: stream("out"), err: stream("err") });
  return { code, signal: null, ...output };
}

if (!threads.isMainThread) {
  const { port, isDone } = threads.workerData;
  port.on("message", async (request) => {
    port.postMessage(await runCommand(request).catch((error) => error));
    Atomics.store(isDone, 0, 1);
    Atomics.notify(isDone, 0);
  });
}
