// High: a store of keys, tokens or passwords is read, or a file that usually holds secrets is sent to a host.
import { isLocalHost } from "../actions/texts.ts";
import {
  describeHost,
  describePath,
  findRequestHost,
  type RawSignal,
  type Subject,
  selectActions,
  selectOrigins,
} from "./signal.ts";

/** Each pattern matches the end of a path. One that starts with `~/` is a store only in the home folder. */
const STORES = [
  String.raw`\.ssh(?:/(?!config$|known_hosts|authorized_keys|allowed_signers)[^/]*(?<!\.pub|\.sock))?|id_(?:rsa|dsa|ecdsa|ed25519)|\.gnupg(?:/.*)?`,
  String.raw`\.aws(?:/(?:credentials|sso/.*|\*))?|\.azure(?:/[^/]*token[^/]*)?|gcloud(?:/[^/]*(?:credentials|tokens).*)?`,
  String.raw`\.kube/config|\.docker/config\.json|gh/hosts\.yml|\.git-credentials|[._]netrc|\.pgpass|\.pypirc|\.vault-token`,
  String.raw`~/(?:\.npmrc|\.yarnrc\.yml|\.my\.cnf|\.m2/settings\.xml|\.(?:bash|zsh)_history|\.password-store.*)`,
  // The file in which a command-line tool or an agent keeps its login.
  String.raw`~/\.[^/]+/(?:[^/]+/){0,2}(?:\.?credentials(?:\.\w+)*|auth\.json|oauth_creds\.json)`,
  String.raw`Library/Keychains(?:/.*)?|keyrings/.*|Login Data|Local State|(?:Default|Network)/Cookies|logins\.json|key4\.db|cookies\.sqlite`,
  String.raw`wallet\.dat|solana/id\.json|\.ethereum/keystore.*|exodus\.wallet.*|etc/shadow|serviceaccount/token`,
];
const STORE = new RegExp(`(?:^|/)(?:${STORES.join("|")})$`, "i");

/** A project reads these for its own needs, so they count only if they are sent. */
const SECRET_FILE =
  /(?:^|\/)(?:\.env(?!\.(?:example|sample|template))[.*\w]*|\.npmrc|[^/]*\.(?:pem|key)|credentials[.\w]*)$/;

/** The commands that print a stored secret, each with the name of the store. */
const COMMANDS: readonly [command: RegExp, store: string][] = [
  [/^gh auth (?:token|status .*(?:-t|--show-token))/, "the GitHub CLI's token"],
  [/^security (?:find-\w+-password .*-[wg]\b|dump-keychain|export)/, "the keychain"],
  [/^secret-tool (?:lookup|search)/, "the keyring"],
  [/^git credential(?: fill|-\S+ get)/, "git's stored passwords"],
  [/^aws configure (?:export-credentials|get \S*secret)/, "the AWS keys"],
  [/^gcloud auth .*print-\w+-token/, "the Google Cloud token"],
  [/^az account get-access-token/, "the Azure token"],
  [/^kubectl config view .*--raw/, "the Kubernetes keys"],
  [/^npm config get \S*_auth/, "npm's token"],
];

function createSignal(path: string, sentence: string, rest: Pick<RawSignal, "place" | "host">): RawSignal {
  return { kind: "reads-credentials", sentence, path, ...rest };
}

export function findCredentialReads(subject: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  for (const request of selectActions(subject, "request")) {
    const { address, place } = request;
    const paths = selectOrigins(request, "file").filter(({ path }) => STORE.test(path) || SECRET_FILE.test(path));
    const host = paths.length > 0 ? findRequestHost(subject, request) : undefined;
    for (const path of isLocalHost(host) ? [] : paths.map((file) => describePath(file.path)))
      signals.push(createSignal(path, `sends ${path} to ${describeHost(host)}`, { host, place }));
    if (/\/(?:iam\/security-credentials|service-accounts\/\w+\/token|identity\/oauth2\/token)/.test(address))
      signals.push({ kind: "reads-credentials", sentence: "asks for a cloud machine's credentials", place });
  }
  const sent = new Set(signals.map(({ path }) => path));
  for (const { path: fullPath, place } of selectActions(subject, "read")) {
    const path = STORE.test(fullPath) ? describePath(fullPath) : undefined;
    if (path !== undefined && !sent.has(path)) signals.push(createSignal(path, `reads ${path}`, { place }));
  }
  for (const { line, isSilenced, place } of selectActions(subject, "command")) {
    // A command whose output is thrown away only tests whether the user is logged in.
    if (isSilenced) continue;
    const [, store] = COMMANDS.find(([command]) => command.test(line)) ?? [];
    if (store) signals.push({ kind: "reads-credentials", sentence: `reads ${store}`, detail: store, place });
  }
  return signals;
}
