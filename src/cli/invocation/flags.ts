// Every flag, with its help text. A flag that has a `value` takes one, and the help shows that placeholder.
// With `choices`, the parser refuses any other value.

export const FLAGS = {
  "--deep": {
    help: "Also read scripts, MCP servers, plugins, git hooks, other agents, services and more",
  },
  "--no-deep": { help: "Read only the default files, even where you accepted with --deep" },
  "--all": {
    help: "Also read every folder that was accepted or checked before, or is below one accepted with -r",
  },
  "--recursive": {
    short: "-r",
    help: "Also read every project below the folder",
  },
  "--branches": { help: "Also search every branch and tag of each repository, without a checkout" },
  "--match": { value: "TEXT", help: "Show only changes whose old or new text contains TEXT; implies --deep" },
  "--approved": { value: "FILE", help: "Treat the entries in FILE, written by export, as accepted" },
  "--only": { value: "ID…", help: "Select only the entries with these ids, as shown by check --verbose" },
  "--under": { value: "PATH|PLUGIN", help: "Select only the entries in this file, folder or plugin" },
  "--repo": { help: "Keep a baseline for each git branch, so that switching branches raises no alarm" },
  "--no-repo": { help: "Go back to one baseline for each folder" },
  "--skip": {
    value: "GLOB",
    help: "Ignore matching scripts, but never a hook, server or setting; repeatable",
  },
  "--no-skip": { help: "Clear the stored --skip patterns" },
  "--patch": { help: "Show each script's edit, and the commits or plugin versions that made a change" },
  "--fail-on": {
    value: "LEVEL",
    help: "Which changes exit 1: any (the default), high (high risk, or could not be analysed) or never",
  },
  "--fresh": { help: "Ignore the scan cache and scan everything again" },
  "--interval": {
    value: "SECONDS",
    help: "How often to poll; the default is 30, or 5 without file events",
  },
  "--journal": { help: "Print the changes that watch recorded, instead of the last report" },
  "--no-cd": { help: "For a shell: do not check when the shell starts or changes folder" },
  "--no-wrap": { help: "For a shell: do not check before an agent or editor starts" },
  "--hook": {
    value: "ACTION",
    choices: ["warn", "block"],
    help: "For an agent's hook: print JSON that makes the agent warn or block, and exit 0 unless the check fails",
  },
  "--note": { value: "TEXT", help: "Store TEXT as the reason for accepting these entries" },
  "--format": { value: "FORMAT", help: "How to print the result" },
  "--json": { help: "Print the report as JSON" },
  "--verbose": {
    help: "Also show ids, line numbers, file counts, and everything that is normally summarised",
  },
  "-C": { value: "FOLDER", help: "Use the repository that contains FOLDER" },
  "--data-dir": { value: "FOLDER", help: "Keep the baseline and other data in FOLDER" },
  "--help": { short: "-h", help: "Show this help" },
} as const;

export type Flag = keyof typeof FLAGS;
