// Every flag, with its help text. A flag that has a `value` takes one, and the help shows that placeholder.

export const FLAGS = {
  "--deep": { help: "Also watch scripts, MCP servers, plugins, skills, risky settings, git and other agents" },
  "--no-deep": { help: "Read the default locations only" },
  "--all": {
    help: "Also read every folder that is remembered, was checked before, or is below a remembered root",
  },
  "--recursive": {
    short: "-r",
    help: "Also read every folder below that holds settings, in clones and monorepos alike",
  },
  "--branches": { help: "Also search every branch and tag of each repository, without a checkout" },
  "--match": { value: "TEXT", help: "Only the changes that find would find this in, before or after; implies --deep" },
  "--approved": { value: "FILE", help: "Treat the entries in this file, which export wrote, as accepted" },
  "--only": { value: "ID…", help: "Only the entries with these ids, which check --verbose shows" },
  "--under": { value: "PATH|PLUGIN", help: "Only what is under this file or folder, or in this plugin" },
  "--repo": { help: "Remember each branch's accepted state, and be quiet on any of them in any worktree" },
  "--no-repo": { help: "Go back to one accepted state for each folder" },
  "--skip": { value: "GLOB", help: "Leave out the scripts that match; never a hook, server or switch. Repeatable" },
  "--no-skip": { help: "Forget the patterns that --skip has left" },
  "--patch": { help: "Show each script's edit, and the commits or plugin versions that made a change" },
  "--fresh": { help: "Scan everything, whatever the footprint of an earlier check says" },
  "--interval": { value: "SECONDS", help: "How often to look though no file event has come; 30, or 5 without events" },
  "--journal": { help: "Print what watch has seen instead" },
  "--note": { value: "TEXT", help: "Keep a reason with the entries taken in" },
  "--format": { value: "FORMAT", help: "How to print the result" },
  "--json": { help: "Print the report as JSON" },
  "--verbose": { help: "Show more: ids, line numbers, the files read, and what is folded or left out" },
  "-C": { value: "FOLDER", help: "Use the repository that holds this folder" },
  "--data-dir": { value: "FOLDER", help: "Where the baseline is kept" },
  "--help": { short: "-h", help: "Show this help" },
} as const;

export type Flag = keyof typeof FLAGS;
