// Writes to standard output and standard error. Pipes and files are written directly, to avoid loading Node's streams.
import { fstatSync, writeSync } from "node:fs";
import { describeSystemError, errorCode, ignoreSystemError, UserError } from "./errors.ts";
import { sleep } from "./sleep.ts";

export interface Stream {
  write(text: string): void;
  isTerminal(): boolean;
  /** Whether the output goes to the null device, so that nobody reads it. */
  isDiscarded?(): boolean;
  /** Becomes true once a write finds that the reading end has been closed. */
  isClosed?: boolean;
  /** Returns a version of this stream that queues writes to a full pipe instead of blocking. */
  queued?(): Stream;
  /** Returns the number of bytes that are queued. */
  waiting?(): number;
}

export interface Terminal {
  out: Stream;
  err: Stream;
}

/** Once more than this is queued, the program that reads the pipe is assumed to be gone. */
const MAX_QUEUED_BYTES = 64 * 1024 * 1024;

function isPipe(descriptor: number): boolean {
  const stats = ignoreSystemError(() => fstatSync(descriptor));
  return stats !== undefined && (stats.isFIFO() || stats.isSocket());
}

function createQueuedStream(name: "stdout" | "stderr"): Stream {
  const self: Stream = {
    isTerminal: () => false,
    waiting: () => process[name].writableLength,
    write(text) {
      if (process[name].writableLength > MAX_QUEUED_BYTES) self.isClosed = true;
      if (!self.isClosed) process[name].write(text);
      // A write to a closed pipe fails at once, but the `error` event is only emitted later.
      self.isClosed ||= process[name].errored !== null;
    },
  };
  process[name].on("error", () => {
    self.isClosed = true;
  });
  return self;
}

function createStream(descriptor: number, name: "stdout" | "stderr"): Stream {
  let isTerminal: boolean | undefined;
  const self: Stream = {
    queued: () => (isPipe(descriptor) ? createQueuedStream(name) : self),
    isDiscarded: () =>
      !self.isTerminal() && ignoreSystemError(() => fstatSync(descriptor).isCharacterDevice()) === true,
    isTerminal() {
      isTerminal ??= ignoreSystemError(() => fstatSync(descriptor).isCharacterDevice() && process[name].isTTY) === true;
      return isTerminal;
    },
    write(text) {
      // A Windows console needs Node's conversion from UTF-8.
      if (self.isTerminal()) return void process[name].write(text);
      const bytes = Buffer.from(text);
      for (let written = 0; written < bytes.length; ) {
        try {
          written += writeSync(descriptor, bytes, written);
        } catch (error) {
          const code = errorCode(error);
          if (code === "EAGAIN") sleep(1);
          // The reader closed the pipe, as `head` does. That is not an error: the exit code still reports the result.
          else if (code === "EPIPE" || code === "EOF" || code === "EBADF" || name === "stderr") {
            self.isClosed = true;
            return;
          } else throw new UserError(`cannot write the output: ${describeSystemError(error)}`);
        }
      }
    },
  };
  return self;
}

export function openTerminal(): Terminal {
  return { out: createStream(1, "stdout"), err: createStream(2, "stderr") };
}
