// The git config keys that name a program or decide which programs run. All other keys are ignored.
//
// A key is an entry of the file that sets it, even if a later file overrides it. The user and password of an address
// are removed before hashing, so that a new token is no change.
import type { Run } from "../../analysis/base/trace.ts";
import { Table, toList, toStringList, type Value } from "../../parsers/common/value.ts";
import type { Finding } from "../api/finding.ts";
import type { ReadContext, SettingsFile } from "../api/read-context.ts";
import { createRuns } from "../shared/hooks/handler-commands.ts";
import { createSwitchFinding } from "../shared/settings/key-patterns.ts";
import { urlWithoutCredentials } from "../shared/values/credentials.ts";
import { formatAlternatives, MAX_ALTERNATIVES, valueToText } from "../shared/values/render.ts";
import { expandGitPath } from "./common/paths.ts";
import { GIT_FALSE, splitByEvent, withEarliestEvent } from "./config-hooks.ts";
import { stripCommandCredentials, stripHelperCredentials } from "./credentials.ts";

interface KeySchema {
  /** Space-separated `section.key` names, which match any subsection. A bare section name matches all its keys. */
  keys: string;
  kind: "line" | "program" | "switch";
  isStart?: boolean;
  /** The values that produce a finding. By default, any non-empty value does. */
  relevantValues?: RegExp;
  /** Values that do not match are left out of the finding, because they neither run nor override a matching value. */
  isList?: boolean;
  /** For a switch: the values that turn hooks off. */
  disablesHooks?: RegExp;
  /** Converts a value to the shell command that git runs for it. */
  toCommand?(value: string): string;
}

const NOT_BOOLEAN = /^(?!(?:true|false|yes|no|on|off|[-+]?\d+|)$)/i;
const EXT_TRANSPORT = /^ext::/;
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

const prefixUnlessShell = (prefix: string) => (value: string) =>
  value.startsWith("!") ? value.slice(1) : prefix + value;
const stripExtPrefix = (address: string): string => address.replace(EXT_TRANSPORT, "");

const KEY_SCHEMAS: readonly KeySchema[] = [
  { keys: "core.fsmonitor", kind: "program", isStart: true, relevantValues: NOT_BOOLEAN },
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
  { keys: "sendemail.smtpServer", kind: "program", relevantValues: /^(?:[/~]|[a-z]:[/\\])/i },
  { keys: "pager", kind: "line", relevantValues: NOT_BOOLEAN },
  { keys: "alias", kind: "line", relevantValues: STARTS_A_PROGRAM, toCommand: prefixUnlessShell("git ") },
  { keys: "submodule.update", kind: "line", relevantValues: /^!/, toCommand: prefixUnlessShell("") },
  { keys: "remote.vcs", kind: "line", toCommand: (value) => `git-remote-${value}` },
  {
    keys: "credential.helper",
    kind: "line",
    toCommand: (value) => prefixUnlessShell(/^(?:\/|[a-z]:)/i.test(value) ? "" : "git-credential-")(value),
  },
  {
    keys: "remote.url remote.pushUrl remote.pushDefault submodule.url branch.remote branch.pushRemote url.insteadOf url.pushInsteadOf",
    kind: "line",
    relevantValues: EXT_TRANSPORT,
    isList: true,
    toCommand: stripExtPrefix,
  },
  { keys: "core.hooksPath", kind: "switch", disablesHooks: /^(?:\/dev\/null|nul)$/i },
  {
    keys: "core.worktree core.attributesFile init.templateDir lfs.standaloneTransferAgent",
    kind: "switch",
  },
  { keys: "hook.event", kind: "switch", relevantValues: /^/ },
  { keys: "hook.enabled", kind: "switch", relevantValues: /^/, disablesHooks: GIT_FALSE },
  { keys: "safe.directory", kind: "switch", relevantValues: /^\/?\*$/, isList: true },
  { keys: "safe.bareRepository", kind: "switch", relevantValues: /^all$/ },
  { keys: "protocol.allow", kind: "switch", relevantValues: /^(?!never$)/i },
];

const SCHEMAS_BY_KEY = new Map(
  KEY_SCHEMAS.flatMap((schema) =>
    schema.keys.split(" ").map((event) => [event.toLowerCase(), { ...schema, event }] as const),
  ),
);

function getRuns(context: ReadContext, { kind, toCommand }: KeySchema, value: string): Run[] {
  const runs = createRuns(context, toCommand?.(value) ?? value, "posix");
  // A program's path may contain spaces and prefixes such as `%(prefix)/`, so also follow the value as a single word.
  return kind === "program" ? [...runs, ...createRuns(context, [expandGitPath(context.machine, value)])] : runs;
}

function readKey(file: SettingsFile, key: string, rawValue: Value): Finding<SettingsFile>[] {
  const [firstDot, lastDot] = [key.indexOf("."), key.lastIndexOf(".")];
  const section = key.slice(0, Math.max(firstDot, 0));
  const schema = SCHEMAS_BY_KEY.get(section) ?? SCHEMAS_BY_KEY.get(section + key.slice(lastDot));
  if (!schema) return [];
  const { event, kind, isStart, relevantValues = /./s, isList } = schema;
  const subsection = key.slice(firstDot + 1, event === section ? undefined : lastDot);
  // In `url.<base>.insteadOf`, the address that git ends up using is the subsection, not the value.
  const candidates =
    section === "url" ? [subsection] : kind === "switch" ? toList(rawValue).map(valueToText) : toStringList(rawValue);
  const relevant = candidates.filter((value) => relevantValues.test(value));
  if (relevant.length === 0) return [];
  const rawName = section === "url" ? toStringList(rawValue).map(urlWithoutCredentials).join(" ") : subsection;
  const name = urlWithoutCredentials(rawName) || undefined;
  const offset = file.root.getKeyOffset(key);
  const values = (isList ? [...new Set(relevant)] : toList(rawValue).map(valueToText)).map((text) =>
    event === "credential.helper" ? stripHelperCredentials(text) : stripCommandCredentials(text),
  );
  const value = values.length === 1 ? (values[0] ?? "") : values;
  if (kind === "switch") {
    const finding = createSwitchFinding(file, { event, name, value, offset });
    return [
      schema.disablesHooks?.test(values.at(-1) ?? "") ? { ...finding, effects: [{ kind: "disables-hooks" }] } : finding,
    ];
  }
  const [latest = "", ...earlier] = values.toReversed();
  const alternatives = earlier.slice(0, MAX_ALTERNATIVES).map((text) => ["earlier", text] as const);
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
      text: formatAlternatives([["", latest]], alternatives),
      runs: () => relevant.flatMap((text) => getRuns(file.context, schema, text)),
    },
  ];
}

/** Yields one finding for each relevant key. Its values stay in order, because for most keys the last one wins. */
export function* readConfigKeys(file: SettingsFile): Iterable<Finding<SettingsFile>> {
  for (const [key, values] of file.root)
    for (const finding of readKey(file, key, values)) {
      const hook = key.slice("hook.".length, key.lastIndexOf("."));
      if (finding.event === "hook.command") yield* splitByEvent(finding, hook);
      else yield finding.event === "hook.event" ? withEarliestEvent(finding, hook) : finding;
    }
}
