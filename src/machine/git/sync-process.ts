// A git process that stays open and answers one question after another. A scan cannot wait for an event, and Node has no
// blocking read from a child, so a second thread passes the bytes on while this one sleeps.
import type { SpawnOptions, spawn } from "node:child_process";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { causeOf, UserError } from "../errors.ts";
import { type GitCommand, invocationOf, lastLineOf } from "./run.ts";

const LONGEST_START_MS = 60_000;

interface Order {
  words: string[];
  options: SpawnOptions;
  port: MessagePort;
  /** Counts the messages sent back: bytes of output, and at the end what git said on stderr. */
  sent: Int32Array;
}

/** The thread runs this from its text, so it can use nothing but its arguments, and may name no function of its own. */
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
      // A git that has ended reads no more, and `close` tells of that.
      child.stdin?.on("error", () => {});
      port.on("message", (text) => child.stdin?.write(text)).on("close", () => child.stdin?.end());
    } catch (error) {
      back.send(`${error}`);
    }
  });
}

/** git has ended before it answered. The message is the last line that it wrote on stderr. */
export class Ended extends Error {}

export interface Conversation {
  say(text: string): void;
  /** The output up to a mark, without it. */
  until(mark: string): Buffer;
  /** So many bytes of the output. Unless they are kept, it gives none. */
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
        // The mark may have begun in the last few bytes.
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

/** One thread serves every conversation that `use` starts. */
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
