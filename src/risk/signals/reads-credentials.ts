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

/** A file's path, or the name of a secret that a command prints. */
type Secret = Pick<RawSignal, "path"> & { name: string };

function toSecret(file: { path: string }): Secret {
  const path = describePath(file.path);
  return { name: path, path };
}

/** Sending a secret is a new signal in a script that only read it before. */
function createSignal(
  verb: string,
  { name, path }: Secret,
  end: string,
  rest: Pick<RawSignal, "place" | "host">,
): RawSignal {
  return {
    kind: "reads-credentials",
    sentence: `${verb} ${name}${end}`,
    path,
    detail: path ? verb : verb + name,
    ...rest,
  };
}

export function findCredentialReads(subject: Subject): RawSignal[] {
  const signals: RawSignal[] = [];
  const sent = new Set<string>();
  for (const request of selectActions(subject, "request")) {
    const { address, place } = request;
    const files = selectOrigins(request, "file").filter(({ path }) => STORE.test(path) || SECRET_FILE.test(path));
    const secrets: Secret[] = [...files.map(toSecret), ...selectOrigins(request, "secret")];
    const host = secrets.length > 0 ? findRequestHost(subject, request) : undefined;
    for (const secret of isLocalHost(host) ? [] : secrets) {
      sent.add(secret.name);
      signals.push(createSignal("sends", secret, ` to ${describeHost(host)}`, { host, place }));
    }
    if (/\/(?:iam\/security-credentials|service-accounts\/\w+\/token|identity\/oauth2\/token)/.test(address))
      signals.push({ kind: "reads-credentials", sentence: "asks for a cloud machine's credentials", place });
  }
  const reads = [
    ...selectActions(subject, "read").flatMap((read) =>
      STORE.test(read.path) ? { ...toSecret(read), place: read.place } : [],
    ),
    ...selectActions(subject, "read-secret"),
  ];
  for (const { place, ...secret } of reads)
    if (!sent.has(secret.name)) signals.push(createSignal("reads", secret, "", { place }));
  return signals;
}
