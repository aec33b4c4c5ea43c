// Standard output and error. Pipes and files are written directly, which spares loading Node's streams.
import { fstatSync, writeSync } from "node:fs";
import { causeOf, errorCode, quietly, Stop } from "./errors.ts";
import { sleep } from "./sleep.ts";

export interface Stream {
  write(text: string): void;
  isTerminal(): boolean;
  /** A write has found that its reader is gone. */
  isClosed?: boolean;
}

export interface Terminal {
  out: Stream;
  err: Stream;
}

function stream(descriptor: number, name: "stdout" | "stderr"): Stream {
  let isTerminal: boolean | undefined;
  const self: Stream = {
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
          } else throw new Stop(`cannot write the output: ${causeOf(error)}`);
        }
      }
    },
  };
  return self;
}

export function thisTerminal(): Terminal {
  return { out: stream(1, "stdout"), err: stream(2, "stderr") };
}
