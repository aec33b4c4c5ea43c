// A finding: something that runs by itself, a setting that decides what does, or a gap (something unreadable).
// A finding is raw, so its text may contain secrets. scan/entries/ hashes and redacts it into an entry.
import type { Language, Observation, Run, Script } from "../../analysis/base/trace.ts";
import type { Failure } from "../../machine/machine.ts";
import type { ModAbility } from "../../model/detail.ts";
import type { BlockingSwitch, QuietWhen, When } from "../../model/entry.ts";
import type { SignalKind } from "../../model/risk.ts";
import type { Gap } from "../../model/snapshot.ts";
import { Table } from "../../parsers/common/value.ts";
import { type Origin, type ReadContext, toSourceName } from "./read-context.ts";

/** What a setting does to the user's safety, where only the tool's reader can tell. */
export type SettingEffect =
  /** Sends the agent's API requests, or its package downloads, to another address. `address` is a URL or a host. */
  | { kind: "redirect"; address: string }
  /** Lets the agent run any command without asking. */
  | { kind: "prompts-off" }
  /** Lets the agent run any code without asking, through one interpreter or a program that runs its argument. */
  | { kind: "allows-any-code" }
  /** Turns off the sandbox in which the agent runs commands, or opens the whole network or disk to it. */
  | { kind: "opens-sandbox" }
  /** Turns off hooks, which may include ones that can block. */
  | { kind: "disables-hooks" };

/** A signal before it is redacted, so its texts may contain secrets. */
export interface UnredactedSignal {
  kind: SignalKind;
  /** What the code does, starting with a verb. */
  sentence: string;
  host?: string;
  path?: string;
  /** Anything else that makes a later signal of the same kind a new one. Only a digest of it is stored. */
  detail?: string;
  /** The whole address of a download, with `…` for each unknown part. Another path on the same host is no new signal. */
  address?: string;
}

/** A signal in a file that is watched only for signals. */
export interface FlaggedSignal extends UnredactedSignal {
  /** The line that has the signal, with the lines that continue it. */
  line?: { text: string; number: number };
}

/** The code of a script, or of one file in a watched folder. */
export interface ScriptCode {
  path: string;
  /** The SHA-256 and the size of the contents. */
  digest: string;
  size: number;
  /** The language of the interpreter that a hook gives the file to, if there is one. */
  language?: Language;
  /** Returns the bytes that were hashed, or their start for a very large file. Undefined if the file has since changed. */
  read(): Buffer | undefined;
}

export interface Finding<File extends Origin = Origin> {
  /** Distinguishes a finding from a read request in a reader's results. */
  kind: "finding";
  /** The file in which it was found. */
  file: File;
  /** The position in that file's text, from which the line number is computed. */
  offset: number;
  /** `start`: when the tool starts or opens a folder. `event`: when `event` fires. `auto`: when the tool decides. */
  when: When;
  /** The tool's name for the event (`PreToolUse`), or the key of the setting (`statusLine`). */
  event: string;
  /** The filter that limits when a hook fires, such as `Bash` on a `PreToolUse` hook. */
  matcher?: string | null;
  /** The position of the matcher in the file's text. */
  matcherOffset?: number;
  /** The name of a server, task, variable or other item that has one. */
  name?: string | null;
  /** The kind of finding, such as `command`, `http`, `mcp`, `env`, or `switch` for a setting that runs nothing. */
  type: string;
  /** Everything that may decide what runs, such as `{ command, cwd }`. These fields are hashed. */
  fields: Table;
  /** `fields` before ignored keys were dropped and spellings normalised. Used to verify an older scanner's hash. */
  rawFields?: Table;
  /** `event` as the file has it, if the reader replaced it. Also used to verify an older scanner's id. */
  rawEvent?: string;
  /** Likewise for `name`. */
  rawName?: string;
  /** The line to show to the user, usually the command. It is redacted before it is printed or stored. */
  text: string;
  /** True if `text` is a program and its arguments that no shell parses. Redaction splits the two kinds differently. */
  isArgv?: boolean;
  /** The hook's `if` condition. */
  condition?: string;
  /** Sentences to print with the entry, about anything that affects what runs and does not show in `text`. */
  facts?: string[];
  /** The hashed fields that `text` leaves out, such as `cwd`. Each is printed as a fact, except variables and headers. */
  otherFields?: Table;
  /** The kind of change that only tightens security, and so raises no alarm: `removed` for a permission. */
  quietWhen?: QuietWhen;
  /**
   * For a hook that can block an action: the fields that affect blocking, such as `async`. They are hashed separately
   * from `fields`, so that a change which only makes the hook stricter need not raise an alarm.
   */
  switches?: BlockingSwitch[];
  /** True for a hook that can block the action that it fires on. */
  canBlock?: boolean;
  effects?: SettingEffect[];
  /** Returns the commands that the finding runs. It is called only to follow scripts or to find signals. */
  runs?: () => Run[];
  /** The user starts the commands, so they are searched for signals and not followed. */
  isStartedByHand?: boolean;
  /** Set if the reader knows that part of what runs cannot be followed: the reason, to show to the user. */
  notFollowedReason?: string;
  /** For an environment variable: the values that it passes to the programs that are started. */
  envValues?: string[];
  /** True if the finding is only input to the analysis, and is not listed as an entry. */
  isUnlisted?: boolean;
  /** For a file that is watched only for signals: those of high risk. scan/flagged-files.ts sets this. */
  flaggedSignals?: FlaggedSignal[];
  // The next six fields are set by scan/reach/, for the scripts and folders that hooks reach. Readers do not set them.

  /** For a script: its code, under the name "". For a watched folder: each file's code, by its path in the folder. */
  code?: Map<string, ScriptCode>;
  /** For a watched folder: the digest of each file, by its path within the folder. */
  fileDigests?: Map<string, string>;
  /** True for a script that only sets variables. Its plain digest could be used to guess their values. */
  holdsOnlyValues?: boolean;
  /** True for a data file that may hold a secret, and that others cannot read. None of its text is shown. */
  mayBeSecret?: boolean;
  /** Present for a script that is or may be sourced. Lists the variables of the script that are run as commands. */
  sourced?: Pick<Script, "runVariables">;
  /** For a watched folder: `sourced` for each file that may be sourced, by its path within the folder. */
  sourcedFiles?: Map<string, Pick<Script, "runVariables">>;

  /** Notable behaviour for `explain` to mention, such as a task that hides its terminal. */
  observations?: Observation[];
  /**
   * For a part of a Claude Code mod (a plugin's JavaScript module): what that part can do. For an API call, `within`
   * lists the events whose handlers make the call, with "" for a call outside any handler.
   */
  mod?: ModAbility & { within?: string[] };
  /** For a gap: what may be missing from the scan because of it. Entries that it hides are not reported as removed. */
  hides?: Gap["hides"];
  /** For a gap: the events that were read from the file anyway, and that the gap therefore does not hide. */
  unaffectedEvents?: readonly string[];
}

/** Creates the finding which reports that a file or folder cannot be read. */
export function createGapFinding(
  context: ReadContext,
  path: string,
  { cause, fingerprint }: Failure,
  line = 1,
): Finding {
  return {
    kind: "finding",
    file: { context, path, source: toSourceName(context.machine, path, context.plugin), lineAt: () => line },
    offset: 0,
    when: "start",
    event: "unreadable",
    type: "unreadable",
    fields: Table.of({ contents: `${cause}: ${fingerprint}` }),
    text: cause,
    hides: "file",
  };
}
