// Standard output and error. Pipes and files are written directly, which spares loading Node's streams.
import { fstatSync, writeSync } from "node:fs";
import { causeOf, errorCode, quietly, UserError } from "./errors.ts";
import { sleep } from "./sleep.ts";

export interface Stream {
  write(text: string): void;
  isTerminal(): boolean;
  /** It goes to the null device, so nobody reads it. */
  isDiscarded?(): boolean;
  /** A write has found that its reader is gone. */
  isClosed?: boolean;
  /** The same stream, but a write to a pipe that is full is queued, where it would block. */
  queued?(): Stream;
  /** How many bytes are queued. */
  waiting?(): number;
}

export interface Terminal {
  out: Stream;
  err: Stream;
}

/** Past this, a reader that does not read is taken to have gone. */
const MOST_QUEUED = 64 * 1024 * 1024;

function isPipe(descriptor: number): boolean {
  const stats = quietly(() => fstatSync(descriptor));
  return stats !== undefined && (stats.isFIFO() || stats.isSocket());
}

function queuedStream(name: "stdout" | "stderr"): Stream {
  const self: Stream = {
    isTerminal: () => false,
    waiting: () => process[name].writableLength,
    write(text) {
      if (process[name].writableLength > MOST_QUEUED) self.isClosed = true;
      if (!self.isClosed) process[name].write(text);
      // A write to a reader that has gone fails at once, and its event comes later.
      self.isClosed ||= process[name].errored !== null;
    },
  };
  process[name].on("error", () => {
    self.isClosed = true;
  });
  return self;
}

function stream(descriptor: number, name: "stdout" | "stderr"): Stream {
  let isTerminal: boolean | undefined;
  const self: Stream = {
    queued: () => (isPipe(descriptor) ? queuedStream(name) : self),
    isDiscarded: () => !self.isTerminal() && quietly(() => fstatSync(descriptor).isCharacterDevice()) === true,
    isTerminal() {
      isTerminal ??= quietly(() => fstatSync(descriptor).isCharacterDevice() && process[name].isTTY) === true;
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
          // The reader has gone, as `head` does. The exit code still tells the answer.
          else if (code === "EPIPE" || code === "EOF" || code === "EBADF" || name === "stderr") {
            self.isClosed = true;
            return;
          } else throw new UserError(`cannot write the output: ${causeOf(error)}`);
        }
      }
    },
  };
  return self;
}

export function thisTerminal(): Terminal {
  return { out: stream(1, "stdout"), err: stream(2, "stderr") };
}
