// The details that docs/reference.md prints under each command's flags, as Markdown. A note does not repeat the
// command's `--help`. Links are relative to docs/.

const CHECK = `
Exits 0 if nothing differs, and 2 if it cannot finish, as with a bad argument or
[a lost baseline](getting-started.md#a-lost-baseline). The first run lists everything that it trusts. Every run rewrites
\`latest.json\`, even one that exits 2.

- \`--all\` covers accepted folders, folders with an open alarm, and the last 1,000 others that were checked. A folder
  that is gone is named on stderr and is not a change.
- With \`-r\`, a folder that cannot be opened is named on stderr and in the JSON field \`unsearched\`, and does not
  change the exit code. A folder with only a common file, such as \`package.json\` or \`CLAUDE.md\`, counts as a project
  too. It does not if it is inside another project, a hidden folder, or an application folder such as \`~/Library\`.
- \`--patch\` looks for the old text, which is never stored, in a plugin's other versions, git's index and the file's
  last 300 commits. Failing that, it marks the new lines or shows the whole script. It shows up to 20 files of a
  \`neighbourhood\` entry, only the differing parts of a line over 500 characters, up to 10 new lines of text in a binary, and only the
  size of a file over 16 MiB.
`;

const WATCH = `
Exits 0 on Ctrl-C, and 2 if a folder is missing or the baseline is lost at the start. With no baseline, every entry is
\`ADDED\`. It follows an \`accept\`, \`review\` or \`forget\` in another terminal. It warns and continues if a folder is
deleted, or the baseline vanishes or is corrupt. If the program that reads its output exits, \`watch\` ends at its next
line; if that program only stalls, the journal is still written.

Each \`--json\` line is [a change](report.schema.json) with these fields added:

| Field | Value |
| --- | --- |
| \`version\` | 1 |
| \`at\` | When the change was seen, in UTC |
| \`state\` | \`appeared\`; \`gone\` (undone, or replaced by another edit); \`accepted\`; or \`unwatched\` (after \`forget\`, \`--no-deep\` or \`--skip\`) |
| \`atStart\` | Set if the change was already pending when \`watch\` started |
| \`noun\` | The kind of item that has this \`name\`, such as \`task\` |
`;

const ACCEPT = `
The time and your OS user name are stored with each entry.

- gledach-snare remembers which changes it has shown you: those that \`review\`, \`accept\` or a text-format \`check\`
  printed anywhere but \`/dev/null\`, and those that a guard printed on a terminal. Give \`--json\` to a scheduled
  \`check\`, so that output which nobody reads does not count as shown. A quiet \`check\` empties the list, although
  one without \`--deep\` leaves the deep changes in it.
- On a terminal, it asks about unshown changes of high risk, even with \`--only\` or \`--approved\`. If you decline, it
  accepts the rest and exits 1. Ctrl-C accepts nothing and exits 2. It also asks before a new \`--skip\` hides such a
  change, and accepts nothing if you decline.
- \`--only\` accepts changes whether or not they were shown. If an entry has changed since you saw its id, nothing is
  accepted and the exit code is 2.
- \`accept FOLDER\` also accepts changes to your user settings, and \`--under PATH\` does not. Name a plugin as \`name\`,
  \`name@marketplace\` or its label in an alarm, and a folder of the same name as \`./name\`.
- \`--skip\` takes \`*\`, \`?\`, \`[a-z]\`, \`{a,b}\` and \`**\`. Matching a folder skips its contents. A pattern is
  relative to the named or current folder (for \`diff\`, the repository's root). For the scripts of your user settings,
  start it with \`~/\`, \`/\` or a plugin's label.
- A corrupt baseline is backed up beside the new one, which holds only this run's folders. \`--deep\` is kept if it can be recovered.
- If another run meanwhile forgets the folder or changes its \`--deep\`, \`--skip\` or \`--repo\`, this run exits 2
  without undoing that. So does \`review\`.
`;

const REVIEW = `
Changes of high risk come first, one at a time. The rest are grouped by plugin or repository. Each decision is saved at
once, and Ctrl-C and Ctrl-D act like \`q\`. A file that changes during the review stays pending and is named at the end.
Without a terminal it exits 2.
`;

const FORGET = `
It also clears the folder's open alarm. \`--all\` no longer reads the folder or searches below it.
`;

const AUDIT = `
Every entry is [ranked](alarms.md#risk) as if it were new. Unreadable files and folders are listed, but do not change
the exit code. \`--json\` has every entry with its \`risk\` and \`signals\`, highest risk first, and the lists
\`unsearched\` and \`partlyFollowed\`.
`;

const LIST = `
Without \`--deep\`, there is one entry for each:

- hook handler, or setting such as a helper command or status line;
- task that starts by itself (\`folderOpen\`, \`worktreeCreated\`);
- task that such a task depends on or starts through an editor command (\`dependsOn\`), even if no file defines it;
- unrecognised value where hooks belong (type \`unknown\`), and unreadable file.
`;

const EXPLAIN = `
It prints each whole redacted command, a tree from event to hook to script, and the libraries that most hooks share.
With \`--deep\` it says what each Claude Code mod can read and send, or "unknown" if its source could not be followed.

Its notes never change the exit code. They point out a missing script, a download piped to a shell, decoded text that is
run, a task that hides its terminal panel, padding, a non-script file given to an interpreter, and a computed command. The notes come from
parsing, so a hook that only greps for such text gets none.
`;

const FIND = `
It searches:

- every field of an entry, including truncated and redacted parts, without printing the secret;
- paths, although the project folder's own name is not a hit;
- the first 16 MiB of each script and of each settings file that does not parse;
- the SHA-256 of those files, also of a copy with CRLF line endings. Give 8 or more hex digits, with or without
  \`sha256:\`.

TEXT is literal, but spacing, quotes and the kind of slash are ignored, and \`hxxps://example[.]invalid\` finds the real
address. Put \`--\` before a TEXT that starts with a dash.

\`find\` ignores stored \`--skip\` patterns, and reads the files of husky, lefthook and pre-commit even where they are
not installed. \`--branches\` includes remote-tracking branches and, with \`-r\`, bare repositories. A hit names up to
20 branches, or all with \`--verbose\` or \`--json\`. Whatever cannot be read is named on stderr.
`;

const LOG = `
A merge lists what it brought to its first parent, and marks any change that is in none of the merged commits. \`--match\` matches
as \`find\` does, and \`--no-deep\` narrows it. The date is the author's, followed by the committer's if that
differs.

An unreadable commit, as in a partial clone, is named on stderr. The oldest commit of a shallow clone is not listed;
stderr says how many entries it already had.
`;

const REPORT = `
The journal is \`journal.jsonl\` in [the data directory](getting-started.md#the-data-directory), and is printed oldest
first. It is redacted, and has no patches, warnings or record of when \`watch\` ran. At 1 MiB it replaces
\`journal.old.jsonl\`, so the last 1 to 2 MiB are kept.
`;

const DOCTOR = `
It also shows whether the baseline is deep, which files are unreadable, which hooks are only partly followed, and how
many files each \`--skip\` pattern leaves out. \`--verbose\` includes the folders remembered by \`accept -r\`.
`;

export const COMMAND_NOTES: Record<string, string> = {
  check: CHECK.trim(),
  watch: WATCH.trim(),
  accept: ACCEPT.trim(),
  review: REVIEW.trim(),
  forget: FORGET.trim(),
  audit: AUDIT.trim(),
  list: LIST.trim(),
  explain: EXPLAIN.trim(),
  find: FIND.trim(),
  log: LOG.trim(),
  report: REPORT.trim(),
  doctor: DOCTOR.trim(),
};
