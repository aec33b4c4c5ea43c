// Talks synchronously to a long-running git process. A scan is synchronous and Node has no blocking read from a child
// process, so a worker thread runs git and relays its output while the main thread waits.
import type { SpawnOptions, spawn } from "node:child_process";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { describeSystemError, UserError } from "../../errors.ts";
import { buildGitInvocation, type GitCommand, getLastLine } from "./run-git.ts";

const START_TIMEOUT_MS = 60_000;

interface SpawnRequest {
  argv: string[];
  options: SpawnOptions;
  port: MessagePort;
  /** Counts the messages that the worker has sent: chunks of stdout and, at the end, git's stderr as a string. */
  sent: Int32Array;
}

/**
 * The worker's main function. The worker evaluates its source text, so it can use nothing but its arguments and
 * globals. It must not declare a named function either, because a compiler may wrap that in a helper the worker lacks.
 */
function relay(requests: MessagePort, start: typeof spawn): void {
  requests.on("message", ({ argv, options, port, sent }: SpawnRequest) => {
    const replies = {
      send(message: Uint8Array | string): void {
        port.postMessage(message);
        Atomics.add(sent, 0, 1);
        Atomics.notify(sent, 0);
      },
    };
    try {
      const child = start("git", argv, options).on("error", (error) => replies.send(error.message));
      let stderr = "";
      child.on("spawn", () => replies.send(new Uint8Array())).on("close", () => replies.send(stderr));
      child.stdout?.on("data", replies.send);
      child.stderr?.on("data", (text) => {
        stderr = `${stderr}${text}`.slice(-4096);
      });
      // Writing fails once git has exited. The `close` event already reports that.
      child.stdin?.on("error", () => {});
      port.on("message", (text) => child.stdin?.write(text)).on("close", () => child.stdin?.end());
    } catch (error) {
      replies.send(`${error}`);
    }
  });
}

/** Thrown when git exits before it has replied. The message is the last line of its stderr. */
export class GitExited extends Error {}

export interface SyncProcess {
  write(text: string): void;
  /** Reads the output up to a delimiter, which is consumed but not returned. */
  readUntil(delimiter: string): Buffer;
  /** Reads `size` bytes of output. Unless `keep` is true, they are discarded and the result is empty. */
  readBytes(size: number, keep: boolean): Buffer;
  end(): void;
}

export type StartGitProcess = (folder: string, command: GitCommand, args: string[]) => SyncProcess;

function createSyncProcess(port: MessagePort, sent: Int32Array): SyncProcess {
  let buffered: Buffer = Buffer.alloc(0);
  function receive(): Buffer {
    for (;;) {
      const count = Atomics.load(sent, 0);
      const message: unknown = receiveMessageOnPort(port)?.message;
      if (message instanceof Uint8Array) return Buffer.from(message.buffer, message.byteOffset, message.length);
      if (typeof message === "string") throw new GitExited(getLastLine(message));
      if (Atomics.wait(sent, 0, count, count === 0 ? START_TIMEOUT_MS : undefined) === "timed-out")
        throw new UserError("cannot run git: no thread could be started for it");
    }
  }
  return {
    write: (text) => port.postMessage(text),
    readUntil(delimiter) {
      const chunks: Buffer[] = [];
      while (!buffered.includes(delimiter)) {
        // The delimiter may begin in the last few bytes, so keep those.
        chunks.push(buffered.subarray(0, -delimiter.length));
        buffered = Buffer.concat([buffered.subarray(-delimiter.length), receive()]);
      }
      const at = buffered.indexOf(delimiter);
      chunks.push(buffered.subarray(0, at));
      buffered = buffered.subarray(at + delimiter.length);
      return Buffer.concat(chunks);
    },
    readBytes(size, keep) {
      const bytes = Buffer.allocUnsafe(keep ? size : 0);
      for (let bytesRead = 0; bytesRead < size; ) {
        if (buffered.length === 0) buffered = receive();
        const count = Math.min(size - bytesRead, buffered.length);
        if (keep) buffered.copy(bytes, bytesRead, 0, count);
        [buffered, bytesRead] = [buffered.subarray(count), bytesRead + count];
      }
      return bytes;
    },
    end: () => port.close(),
  };
}

function startWorker(): Worker {
  const code = `(${relay})(require("node:worker_threads").parentPort, require("node:child_process").spawn)`;
  try {
    return new Worker(code, { eval: true, execArgv: [], env: {} });
  } catch (error) {
    throw new UserError(`cannot run git: ${describeSystemError(error)}`);
  }
}

/** Calls `use` with a function that starts git processes. One worker serves them all, and ends when `use` does. */
export async function withGitProcesses<T>(use: (startGit: StartGitProcess) => Promise<T>): Promise<T> {
  const worker = startWorker();
  worker.unref();
  try {
    return await use((folder, command, args) => {
      const { port1, port2 } = new MessageChannel();
      const sent = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      const request: SpawnRequest = { ...buildGitInvocation(folder, command, args), port: port2, sent };
      worker.postMessage(request, [port2]);
      return createSyncProcess(port1, sent);
    });
  } finally {
    void worker.terminate();
  }
}
