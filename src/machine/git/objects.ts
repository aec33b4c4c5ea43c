// One repository's trees and blobs. However many are read, git is started once for each kind.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { memo } from "../../memo.ts";
import { disk } from "../disk.ts";
import { Stop } from "../errors.ts";
import { type Failure, MIB, tooLarge } from "../machine.ts";
import { pathFromBytes } from "../names.ts";
import { join } from "../paths.ts";
import { type Conversation, type Converse, Ended } from "./conversation.ts";
import { type Folder, type PathChange, withChanges } from "./listing.ts";
import { ask, git, lastLineOf } from "./run.ts";

const MOST_KEPT_BYTES = 64 * MIB;
const ARGUMENTS = {
  "cat-file": ["--batch"],
  "diff-tree": ["--stdin", "-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"],
};

/** A tree's id, and the files in it. */
export interface Revision {
  id: string;
  root: Folder;
}

/** The pieces of git's output under `-z`, with the names that are not UTF-8 kept byte for byte. */
function piecesOf(output: Buffer): string[] {
  const decode = (piece: string): string => pathFromBytes(Buffer.from(piece, "latin1"));
  const all = isUtf8(output) ? output.toString().split("\0") : output.toString("latin1").split("\0").map(decode);
  return all.slice(0, -1);
}

function cannotList(why: string | undefined): Stop {
  return new Stop(`git cannot list the files, and nothing is ever fetched: ${why}`);
}

export class Objects {
  /** The top of the work tree, or the folder of a bare repository. */
  readonly top: string;
  private readonly converse: Converse;
  private readonly open = new Map<keyof typeof ARGUMENTS, Conversation>();
  private readonly blobs = new Map<string, Buffer>();
  private kept = 0;
  private common: string | undefined;

  constructor(converse: Converse, top: string) {
    this.converse = converse;
    this.top = top;
  }

  close(): void {
    for (const conversation of this.open.values()) conversation.end();
  }

  gitFolder(): string {
    this.common ??= resolve(this.top, ask(this.top, "rev-parse", "--git-common-dir") ?? "");
    return this.common;
  }

  /** The tracked files of a tree or, without one, of the working tree. */
  list(treeId: string | undefined): Folder {
    const { top } = this;
    const { ok, stdout, stderr } = treeId
      ? git(top, "ls-tree", ["-r", "-z", "--full-tree", treeId])
      : git(top, "ls-files", ["-s", "-t", "-z"]);
    if (!ok) throw cannotList(lastLineOf(stderr));
    const files = piecesOf(stdout).map((row): PathChange => {
      const tab = row.indexOf("\t");
      const [first = "", second = "", id = ""] = row.slice(0, tab).split(" ");
      const path = row.slice(tab + 1);
      // `S` marks a file that a sparse checkout may have left out.
      const onDisk = !treeId && (first !== "S" || disk.kind(join(top, path)) !== undefined);
      return [path, { mode: treeId ? first : second, id, onDisk }];
    });
    return withChanges(undefined, files);
  }

  /** With one that is known, only what differs from that is read. */
  revision(id: string, known?: Revision): Revision {
    if (!known) return { id, root: this.list(id) };
    if (known.id === id) return known;
    // git repeats the pair if it has both, and any line that is no pair. No file's name can be made to end an answer.
    const [pair, mark] = [`${known.id} ${id}\n`, `.${randomUUID()}\n`];
    const answer = this.ask("diff-tree", pair + mark, ({ until }) => until(mark));
    if (answer instanceof Ended) throw cannotList(answer.message);
    if (answer.toString("latin1", 0, pair.length) !== pair) throw cannotList(`tree ${id} is not in this clone`);
    const pieces = piecesOf(answer.subarray(pair.length));
    const [gone, others]: [PathChange[], PathChange[]] = [[], []];
    for (let at = 0; at < pieces.length; at += 2) {
      const [, mode = "", , blob = "", status] = pieces[at]?.split(" ") ?? [];
      const path = pieces[at + 1] ?? "";
      if (status === "D") gone.push([path, undefined]);
      else others.push([path, { mode, id: blob, onDisk: false }]);
    }
    // A tree that is out of order can lose and gain the same path.
    return { id, root: withChanges(known.root, [...gone, ...others]) };
  }

  /** Whatever a name such as `HEAD^{tree}` stands for, if it is there. One that is over the limit comes without its bytes. */
  object(name: string, limit: number): { id: string; bytes?: Buffer } | undefined {
    const found = this.ask("cat-file", `${name}\n`, ({ until, take }) => {
      const [, id, written] = /^([\da-f]+) \w+ (\d+)$/.exec(until("\n").toString()) ?? [];
      if (id === undefined) return undefined;
      const size = Number(written);
      const bytes = take(size + 1, size <= limit);
      return { id, bytes: size <= limit ? bytes.subarray(0, size) : undefined };
    });
    return found instanceof Ended ? undefined : found;
  }

  blob(id: string, limit: number, path: string): Buffer | Failure {
    const known = this.blobs.get(id);
    const found = known ? { bytes: known } : this.object(id, limit);
    if (!found)
      throw new Stop(
        `the contents of ${path} are not in this clone, and nothing is ever fetched; in a partial clone, fetch without --filter`,
      );
    const { bytes } = found;
    if (!bytes || bytes.length > limit) return { cause: tooLarge(limit), fingerprint: id };
    if (!known) this.keep(id, bytes);
    return bytes;
  }

  private keep(id: string, bytes: Buffer): void {
    this.kept += bytes.length;
    if (this.kept > MOST_KEPT_BYTES) {
      this.blobs.clear();
      this.kept = bytes.length;
    }
    this.blobs.set(id, bytes);
  }

  /** In a partial clone git may end at what it lacks. The next question then starts it again. */
  private ask<T>(command: keyof typeof ARGUMENTS, question: string, read: (from: Conversation) => T): T | Ended {
    const conversation = memo(this.open, command, () => this.converse(this.top, command, ARGUMENTS[command]));
    try {
      conversation.say(question);
      return read(conversation);
    } catch (error) {
      if (!(error instanceof Ended)) throw error;
      conversation.end();
      this.open.delete(command);
      return error;
    }
  }
}
