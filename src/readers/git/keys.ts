// The git config keys that name a program or decide which programs run. All other keys are ignored.
import type { Run } from "../../analysis/trace.ts";
import { listOf, stringsOf, Table, type Value } from "../../parsers/value.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { runsAt } from "../shared/hooks/launch.ts";
import { switchOf } from "../shared/settings/keys.ts";
import { addressWithoutCredentials } from "../shared/values/credentials.ts";
import { asText, MOST_ALTERNATIVES, withAlternatives } from "../shared/values/describe.ts";
import { commandWithoutCredentials, helperWithoutCredentials } from "./credentials.ts";
import { expanded } from "./paths.ts";

interface Rule {
  /** Space-separated `section.key` names, which match any subsection. A bare section name matches all its keys. */
  keys: string;
  kind: "line" | "program" | "switch";
  isStart?: boolean;
  /** The values that produce a finding. By default, any non-empty value does. */
  matters?: RegExp;
  /** Values that do not match are left out of the finding, because they neither run nor override a matching value. */
  isList?: boolean;
  /** Converts a value to the shell command that git runs for it. */
  line?(value: string): string;
}

const NOT_BOOLEAN = /^(?!(?:true|false|yes|no|on|off|[-+]?\d+|)$)/i;
const EXTERNAL = /^ext::/;
/** Matches an alias that is a shell command, or that uses a git option or subcommand which starts a program. */
const STARTS_A_PROGRAM = new RegExp(
  [
    "^!|^[\"'\\\\]*-|ext::",
    "--(?:exec|extcmd|(?:upload|receive)-pack|open-files|config|template|setup|\\w+-(?:filter|cmd))",
    "\\b(?:foreach|for-each-repo|merge-index|bisect\\W+run)\\b",
    "^\\W*(?:(?:rebase|difftool)\\b.*\\W-[a-z]*x|clone\\b.*\\W-[a-z]*[uc]|grep\\b.*\\W-[a-z]*O)",
  ].join("|"),
  "s",
);

const unlessShell = (prefix: string) => (value: string) => (value.startsWith("!") ? value.slice(1) : prefix + value);
const external = (address: string): string => address.replace(EXTERNAL, "");

const RULES: readonly Rule[] = [
  { keys: "core.fsmonitor", kind: "program", isStart: true, matters: NOT_BOOLEAN },
  { keys: "filter.clean filter.smudge filter.process", kind: "line", isStart: true },
  {
    keys:
      "diff.textconv diff.external diff.command merge.driver core.pager core.editor sequence.editor " +
      "interactive.diffFilter core.sshCommand core.alternateRefsCommand remote.uploadPack remote.receivePack " +
      "gpg.defaultKeyCommand trailer.cmd trailer.command gc.recentObjectsHook uploadpack.packObjectsHook hook.command " +
      "difftool.cmd mergetool.cmd browser.cmd man.cmd guitool.cmd tar.command imap.tunnel instaweb.httpd " +
      "sendemail.toCmd sendemail.ccCmd sendemail.headerCmd sendemail.sendmailCmd lfs.clean lfs.smudge lfs.args",
    kind: "line",
  },
  {
    keys: "core.askPass core.gitProxy gpg.program difftool.path mergetool.path browser.path man.path lfs.path",
    kind: "program",
  },
  { keys: "sendemail.smtpServer", kind: "program", matters: /^(?:[/~]|[a-z]:[/\\])/i },
  { keys: "pager", kind: "line", matters: NOT_BOOLEAN },
  { keys: "alias", kind: "line", matters: STARTS_A_PROGRAM, line: unlessShell("git ") },
  { keys: "submodule.update", kind: "line", matters: /^!/, line: unlessShell("") },
  { keys: "remote.vcs", kind: "line", line: (value) => `git-remote-${value}` },
  {
    keys: "credential.helper",
    kind: "line",
    line: (value) => unlessShell(/^(?:\/|[a-z]:)/i.test(value) ? "" : "git-credential-")(value),
  },
  {
    keys: "remote.url remote.pushUrl remote.pushDefault submodule.url branch.remote branch.pushRemote url.insteadOf url.pushInsteadOf",
    kind: "line",
    matters: EXTERNAL,
    isList: true,
    line: external,
  },
  {
    keys: "core.hooksPath core.worktree core.attributesFile init.templateDir lfs.standaloneTransferAgent",
    kind: "switch",
  },
  { keys: "hook.event hook.enabled", kind: "switch", matters: /^/ },
  { keys: "safe.directory", kind: "switch", matters: /^\/?\*$/, isList: true },
  { keys: "safe.bareRepository", kind: "switch", matters: /^all$/ },
  { keys: "protocol.allow", kind: "switch", matters: /^(?!never$)/i },
];

const BY_KEY = new Map(
  RULES.flatMap((rule) => rule.keys.split(" ").map((event) => [event.toLowerCase(), { ...rule, event }] as const)),
);

function runsOf(context: ReadContext, { kind, line }: Rule, value: string): Run[] {
  const runs = runsAt(context, line?.(value) ?? value, "posix");
  // A program's path may contain spaces and prefixes such as `%(prefix)/`, so also follow the value as a single word.
  return kind === "program" ? [...runs, ...runsAt(context, [expanded(context.machine, value)])] : runs;
}

function readKey(file: SettingsFile, key: string, written: Value): Finding<SettingsFile>[] {
  const [first, last] = [key.indexOf("."), key.lastIndexOf(".")];
  const section = key.slice(0, Math.max(first, 0));
  const rule = BY_KEY.get(section) ?? BY_KEY.get(section + key.slice(last));
  if (!rule) return [];
  const { event, kind, isStart, matters = /./s, isList } = rule;
  const subsection = key.slice(first + 1, event === section ? undefined : last);
  // In `url.<base>.insteadOf`, the address that git ends up using is the subsection, not the value.
  const all = section === "url" ? [subsection] : kind === "switch" ? listOf(written).map(asText) : stringsOf(written);
  const mattering = all.filter((value) => matters.test(value));
  if (mattering.length === 0) return [];
  const named = section === "url" ? stringsOf(written).map(addressWithoutCredentials).join(" ") : subsection;
  const name = addressWithoutCredentials(named) || undefined;
  const offset = file.root.offsetOf(key);
  const values = (isList ? [...new Set(mattering)] : listOf(written).map(asText)).map((one) =>
    event === "credential.helper" ? helperWithoutCredentials(one) : commandWithoutCredentials(one),
  );
  const value = values.length === 1 ? (values[0] ?? "") : values;
  if (kind === "switch") return [switchOf(file, { event, name, value, offset })];
  const [latest = "", ...earlier] = values.toReversed();
  const shown = earlier.slice(0, MOST_ALTERNATIVES).map((text) => ["earlier", text] as const);
  return [
    {
      kind: "finding",
      file,
      offset,
      when: isStart ? "start" : "auto",
      event,
      name,
      type: "command",
      fields: Table.of({ command: value }),
      text: withAlternatives([["", latest]], shown),
      runs: () => mattering.flatMap((one) => runsOf(file.context, rule, one)),
    },
  ];
}

/** Yields one finding for each relevant key. Its values stay in order, because for most keys the last one wins. */
export function* readKeys(file: SettingsFile): Iterable<Finding<SettingsFile>> {
  for (const [key, values] of file.root) yield* readKey(file, key, values);
}
