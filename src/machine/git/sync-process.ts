// Talks synchronously to a long-running git process. A scan is synchronous and Node has no blocking read from a child
// process, so a worker thread runs git and relays its output while the main thread waits.
import type { SpawnOptions, spawn } from "node:child_process";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { causeOf, UserError } from "../errors.ts";
import { type GitCommand, invocationOf, lastLineOf } from "./run.ts";

const LONGEST_START_MS = 60_000;

interface Order {
  words: string[];
  options: SpawnOptions;
  port: MessagePort;
  /** Counts the messages that the worker has sent: chunks of stdout and, at the end, git's stderr as a string. */
  sent: Int32Array;
}

/**
 * The worker's main function. The worker evaluates its source text, so it can use nothing but its arguments and
 * globals. It must not declare a named function either, because a compiler may wrap that in a helper the worker lacks.
 */
function relay(orders: MessagePort, start: typeof spawn): void {
  orders.on("message", ({ words, options, port, sent }: Order) => {
    const back = {
      send(message: Uint8Array | string): void {
        port.postMessage(message);
        Atomics.add(sent, 0, 1);
        Atomics.notify(sent, 0);
      },
    };
    try {
      const child = start("git", words, options).on("error", (error) => back.send(error.message));
      let complaint = "";
      child.on("spawn", () => back.send(new Uint8Array())).on("close", () => back.send(complaint));
      child.stdout?.on("data", back.send);
      child.stderr?.on("data", (text) => {
        complaint = `${complaint}${text}`.slice(-4096);
      });
      // Writing fails once git has exited. The `close` event already reports that.
      child.stdin?.on("error", () => {});
      port.on("message", (text) => child.stdin?.write(text)).on("close", () => child.stdin?.end());
    } catch (error) {
      back.send(`${error}`);
    }
  });
}

/** Thrown when git exits before it has replied. The message is the last line of its stderr. */
export class Ended extends Error {}

export interface Conversation {
  say(text: string): void;
  /** Reads the output up to a delimiter, which is consumed but not returned. */
  until(mark: string): Buffer;
  /** Reads `size` bytes of output. Unless `keep` is true, they are discarded and the result is empty. */
  take(size: number, keeps: boolean): Buffer;
  end(): void;
}

export type Converse = (folder: string, command: GitCommand, args: string[]) => Conversation;

function conversationOn(port: MessagePort, sent: Int32Array): Conversation {
  let rest: Buffer = Buffer.alloc(0);
  function receive(): Buffer {
    for (;;) {
      const count = Atomics.load(sent, 0);
      const message: unknown = receiveMessageOnPort(port)?.message;
      if (message instanceof Uint8Array) return Buffer.from(message.buffer, message.byteOffset, message.length);
      if (typeof message === "string") throw new Ended(lastLineOf(message));
      if (Atomics.wait(sent, 0, count, count === 0 ? LONGEST_START_MS : undefined) === "timed-out")
        throw new UserError("cannot run git: no thread could be started for it");
    }
  }
  return {
    say: (text) => port.postMessage(text),
    until(mark) {
      const passed: Buffer[] = [];
      while (!rest.includes(mark)) {
        // The delimiter may begin in the last few bytes, so keep those.
        passed.push(rest.subarray(0, -mark.length));
        rest = Buffer.concat([rest.subarray(-mark.length), receive()]);
      }
      const at = rest.indexOf(mark);
      passed.push(rest.subarray(0, at));
      rest = rest.subarray(at + mark.length);
      return Buffer.concat(passed);
    },
    take(size, keeps) {
      const bytes = Buffer.allocUnsafe(keeps ? size : 0);
      for (let done = 0; done < size; ) {
        if (rest.length === 0) rest = receive();
        const count = Math.min(size - done, rest.length);
        if (keeps) rest.copy(bytes, done, 0, count);
        [rest, done] = [rest.subarray(count), done + count];
      }
      return bytes;
    },
    end: () => port.close(),
  };
}

function startThread(): Worker {
  const code = `(${relay})(require("node:worker_threads").parentPort, require("node:child_process").spawn)`;
  try {
    return new Worker(code, { eval: true, execArgv: [], env: {} });
  } catch (error) {
    throw new UserError(`cannot run git: ${causeOf(error)}`);
  }
}

/** Calls `use` with a function that starts git processes. One worker serves them all, and ends when `use` does. */
export async function withConversations<T>(use: (converse: Converse) => Promise<T>): Promise<T> {
  const thread = startThread();
  thread.unref();
  try {
    return await use((folder, command, args) => {
      const { port1, port2 } = new MessageChannel();
      const sent = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
      const order: Order = { ...invocationOf(folder, command, args), port: port2, sent };
      thread.postMessage(order, [port2]);
      return conversationOn(port1, sent);
    });
  } finally {
    void thread.terminate();
  }
}
