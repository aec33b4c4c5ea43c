// Lists the commands that print a stored secret.

/** Each row has a pattern for the program's name and arguments, and the name of the secret for a sentence. */
const COMMANDS: readonly [command: RegExp, secret: string][] = [
  [/^gh auth (?:token|status .*(?:-t|--show-token))/, "the GitHub CLI's token"],
  [/^security (?:find-\w+-password .*-[wg]\b|dump-keychain|export)/, "a password from the keychain"],
  [/^secret-tool (?:lookup|search)/, "a password from the keyring"],
  [/^git credential(?: fill|-\S+ get)/, "git's stored passwords"],
  [/^aws configure (?:export-credentials|get \S*secret)/, "the AWS keys"],
  [/^gcloud auth .*print-\w+-token/, "the Google Cloud token"],
  [/^az account get-access-token/, "the Azure token"],
  [/^kubectl config view .*--raw/, "the Kubernetes keys"],
  [/^npm config get \S*_auth/, "npm's token"],
];

/** Returns the name of the secret that a command line prints, if it prints one. */
export function findPrintedSecret(line: string): string | undefined {
  return COMMANDS.find(([command]) => command.test(line))?.[1];
}
