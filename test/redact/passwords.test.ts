// Tests the passwords and tokens that no name announces, and the ordinary words and code that resemble them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { redact } from "../../src/redact/redact.ts";

const PASSWORDS = [
  ...["Tr1cky-Horse7", "Autumn2031", "P@ssw0rd", "kT7vq2LmX9", "Maple!Leaf4", "spring31!", "l3tm31nn0w"],
  ...["Blue7Horse42", "Hunter2-blue", "Admin@4821", "Qz8#rT2p", "c0rrect_Battery", "letMeGo2031", "Face1234"],
];

/** Each text has a password at `§`, in a position that no other rule knows. */
const POSITIONS = {
  command: [
    ...["mailer -u me -w §", "mailer -w§", "mailer --login me '§'", 'backup --unlock "§" /srv', "vpnup me §"],
    ...["echo § | gpg --batch -d a.gpg", "printf '§\\n' | unlock", "unlock <<< §", "echo root:§ | chpasswd"],
    ...["DB=§ ./migrate", "export BW_SESSION=§; bw sync", "env LOGIN=§ run", "docker run -e ROOT=§ img"],
    ...["nmcli dev wifi connect home §", "xfreerdp /v:example.invalid /u:me /p:§", "cmdkey /add:nas /p:§"],
    ...["mount -o user=me,pin=§ //nas/a /mnt", "snmpwalk -v3 -A § example.invalid", "wpa_passphrase home §"],
    ...["rabbitmqctl add_user me §", "influx -username me -x §", "curl -d 'u=me&p=§' example.invalid"],
    ...[`curl -d '{"login":["me","§"]}' example.invalid`, "net user me § /add", "security unlock-keychain -p §"],
    ...[`expect -c 'send "§\\r"'`, `ssh host "unlock §"`, "sh -c 'unlock §'", `python -c "connect('me', '§')"`],
    ...["run # the login is §.", "rclone obscure §", "run ${LOGIN:-x} §", "unlock §; next", "run --set db.login=§"],
  ],
  words: ["npx -y db-server example.invalid me § shop", "uvx mail-server --account me:§", "java -jar a.jar -Dlogin=§"],
  "shell file": ["unlock <<EOF\n§\nEOF", "LOGINS=(me §)", "$c = New-Login 'me' '§'", "cat > a <<EOF\nlogin = §\nEOF"],
  "code file": [
    ...['ftp.login("me", "§")', "get(url, auth=('me', '§'))", "const login = `me:§`;", 'users = {"me": "§"}'],
    ...['new NetworkCredential("me", "§")', "// log in with §", 'child.sendline("§")', "zip.setup(b'§')"],
    ...['spawn("tool", ["-x", "§"])', 'execSync("unlock §")', 'DriverManager.getConnection(url, "me", "§");'],
  ],
};

for (const [kind, templates] of Object.entries(POSITIONS))
  for (const template of templates)
    test(`hides a password in ${JSON.stringify(template)}, and nothing else`, () => {
      const expected = template.replace("§", "[redacted]");
      for (const password of PASSWORDS) assert.equal(redact(template.replace("§", password), kind), expected, password);
    });

const TOKEN = "hG5sWq8ZrT2kVn7YcB4xLm9D";
const HEX = "7d3e9a1f5c2b8e4d6a0f1b3c5d7e9f2a4c6e8b0d";

const HIDDEN = [
  [`notify gotify://${TOKEN}`, "notify gotify://[redacted]"],
  [`notify bot://123456:${TOKEN}/chat`, "notify bot://123456:[redacted]/chat"],
  [`notify push://o.${TOKEN}`, "notify push://o.[redacted]"],
  ["notify chat://team@kT7vq2LmX9/room", "notify chat://team@[redacted]/room"],
  [`curl https://example.invalid/a/b/c/${HEX}`, "curl https://example.invalid/a/b/c/[redacted]"],
  [`curl https://example.invalid/api/hooks/${HEX}/run`, "curl https://example.invalid/api/hooks/[redacted]/run"],
  ["DB_PASSWORD=winter.pl run", "DB_PASSWORD=[redacted] run"],
  ["run --password 'k9.sh'", "run --password '[redacted]'"],
  ["mysql -pletmein.go; curl -u me:abc.py x", "mysql -p[redacted]; curl -u me:[redacted] x"],
  [`send SG.${TOKEN}.abcd`, "send [redacted]"],
  ["mail --auth-user me -x Tr1cky-Horse7", "mail --auth-user me -x [redacted]"],
];
for (const [text, expected] of HIDDEN) test(`redacts ${text}`, () => assert.equal(redact(text), expected));

const SHOWN = {
  command: [
    `open app://${TOKEN}.example.invalid/a; curl http://${TOKEN}/a; psql postgres://${TOKEN}/a`,
    `curl https://example.invalid/group/team/app/-/raw/${HEX}/data https://example.invalid/a/b/commit/${HEX}`,
    "SSH_ASKPASS=ask.sh SECRET_SCANNER=scan.py run --password ./print.sh",
    "Tr1cky-Horse7 a; npm run Tr1cky-Horse7; npx --no-audit k9x2mq7vp4; make Tr1cky-Horse7; ssh k9x2mq7vp4",
    "run ./Tr1cky-Horse7 Tr1cky-Horse7.txt > Tr1cky-Horse7; cd Tr1cky-Horse7",
    "run Qwen2.5-Coder-7B Lib@1.2.3 Lib2Go@next Win32Exception AES256-GCM x86_64 Ctrl+F12 2031-01-02T03:04:05Z",
    'run "$My1stName" ${My1stName} My1stName=a --My1stName "Step1$name" 5f3a9c1e7b2d',
    "tr -cd 'A-Za-z0-9_'; date +%Y%m%dT%H1; grep 'Error4.*Found'",
  ],
  "code file": [
    "const a = Tr1ckyHorse7 + k9x2mq7vp4; on('rootSpan1', 'ChatTurn2', '#button1', 'Uint8Array')",
    "send({ tokenOut: order?.tokenOut, secret: vault.byID, key: keyFn(item) })",
    "function verify(publicKey: Uint8Array) { const token = randomUUID(); const key = sha256Hex(a); }",
    'warn("unknown_token", " / ".join(parts)); warn("bad_secret", "; ".join(parts))',
    "headers = { Authorization: `Bearer ${token}` }",
    'const API_KEY_NAME2 = "SERVICE_API_KEY", storageKey = "app.font-size.v1", cacheKey = `user:${id}`;',
    "import { resolveEffectiveBackground, openTelemetryInstrumentations } from 'a';",
    "// See https://example.invalid/issues/1#issuecomment-1453407097 and pass ?token=...",
  ],
};
for (const [kind, texts] of Object.entries(SHOWN))
  for (const text of texts) test(`does not redact ${text}`, () => assert.equal(redact(text, kind), text));

test("a class that takes a password is shown, and the password is not", () => {
  const call = 'get(url, auth=HTTPDigestAuth("me", "§"))';
  assert.equal(redact(call.replace("§", "Tr1cky-Horse7"), "code file"), call.replace("§", "[redacted]"));
});

test("a file's path is never taken for a password", () => {
  for (const path of ["Tr1cky-Horse7", "/a/b Tr1cky-Horse7", "/a/password=run.sh"])
    assert.equal(redact(path, "path"), path);
});
