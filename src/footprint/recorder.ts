// A machine that notes every question that passes through it, with a digest of the answer.
import type { LocalMachine } from "../machine/local.ts";
import type { Disk } from "../machine/machine.ts";
import { type Recording, USER } from "../machine/recording.ts";
import { memo } from "../memo.ts";
import { type Footprint, type Holds, type Print, SELECTION } from "./footprint.ts";
import { ANSWERS, digestOf, type Kind, questionOf } from "./questions.ts";
import { reusable } from "./reuse.ts";

interface Notes extends Omit<Print, "answers" | "borrows"> {
  answers: Map<string, string>;
  borrows: Set<string>;
}

export interface Recorder {
  machine: LocalMachine;
  recording: Recording;
  /** The folders that the scan left out, since their earlier result still holds. */
  reused: ReadonlyMap<string, Print>;
  /** Nothing is noted after this. */
  stop(): void;
  footprint(): Footprint;
}

export interface RecorderOptions {
  earlier?: { footprint: Footprint; holds: Holds };
  /** A selection that asks more is not kept: asking it all again would cost as much as making it. */
  mostInSelection?: number;
}

export function recorderOn(inner: LocalMachine, { earlier, mostInSelection = Infinity }: RecorderOptions): Recorder {
  const all = new Map<string, Notes>();
  const notesOf = (scope: string): Notes => memo(all, scope, (id) => ({ id, answers: new Map(), borrows: new Set() }));
  const reused = new Map<string, Print>();
  let [plan, folders, isStopped]: [string, readonly string[], boolean] = ["", [], false];

  const recording: Recording = {
    scope: SELECTION,
    begin(chosen, ids) {
      const isFirst = plan === "";
      [plan, folders, recording.scope] = [digestOf(chosen), ids, USER];
      reused.clear();
      const user = notesOf(USER);
      if (isFirst && earlier?.footprint.plan === plan && !user.isDoubtful)
        for (const print of reusable(earlier.footprint, ids, earlier.holds)) reused.set(print.id, print);
      // What is reused was made with the user's earlier answers, so those go on counting.
      const { answers, borrows } = (reused.size > 0 && earlier?.footprint.user) || { answers: [], borrows: [] };
      Object.assign(user, { answers: new Map(answers), borrows: new Set(borrows) });
      return new Set(reused.keys());
    },
    borrow(from) {
      if (from !== recording.scope) notesOf(recording.scope).borrows.add(from);
    },
    tie(folder, place = "") {
      const notes = notesOf(folder);
      if (place.length < (notes.tie?.length ?? Infinity)) notes.tie = place;
    },
    doubt() {
      notesOf(recording.scope).isDoubtful = true;
    },
  };

  function noted<T>(
    result: T,
    kind: Kind,
    subject: string,
    answerTo: (result: T, subject: string) => string,
    detail?: string | number,
  ): T {
    if (isStopped) return result;
    const notes = notesOf(recording.scope);
    if (notes.id === SELECTION && notes.answers.size >= mostInSelection) notes.isDoubtful = true;
    else {
      const answer = answerTo(result, subject);
      // Two answers to one question mean that something changed while it was being read.
      if (memo(notes.answers, questionOf(kind, subject, detail), () => answer) !== answer) notes.isDoubtful = true;
    }
    return result;
  }

  const { files: disk } = inner;
  const files: Disk = {
    kind: (path) => noted(disk.kind(path), "kind", path, ANSWERS.kind),
    real: (path) => noted(disk.real(path), "real", path, ANSWERS.real),
    read: (path, limit, part) =>
      part
        ? noted(
            disk.read(path, limit),
            "part",
            path,
            (bytes) => ANSWERS.part(bytes, part.textOf),
            `${limit},${part.keys}`,
          )
        : noted(disk.read(path, limit), "read", path, ANSWERS.read, limit),
    digest: (path) => noted(disk.digest(path), "digest", path, ANSWERS.digest),
    list: (path) => noted(disk.list(path), "list", path, ANSWERS.list),
    browse: (path) => noted(disk.browse(path), "browse", path, ANSWERS.browse),
    subfolders: (path) => noted(disk.subfolders(path), "subfolders", path, ANSWERS.subfolders),
    isExecutable: (path) => noted(disk.isExecutable(path), "executable", path, ANSWERS.executable),
    spellings: disk.spellings,
  };
  const machine: LocalMachine = {
    ...inner,
    files,
    recording,
    env: (name) => noted(inner.env(name), "variable", name, ANSWERS.variable),
    cwd: () => noted(inner.cwd(), "cwd", "", ANSWERS.cwd),
    trust(folder) {
      const isNewShare = inner.trust(folder);
      // A footprint must not be what makes us contact a server.
      if (isNewShare) notesOf(USER).isDoubtful = true;
      return isNewShare;
    },
  };

  const printOf = (id: string): Print => {
    const notes = notesOf(id);
    return reused.get(id) ?? { ...notes, answers: [...notes.answers], borrows: [...notes.borrows] };
  };
  return {
    machine,
    recording,
    reused,
    stop() {
      isStopped = true;
    },
    footprint: () => ({ plan, selection: printOf(SELECTION), user: printOf(USER), folders: folders.map(printOf) }),
  };
}
