// Templates for the common ways to write a secret into a command. Tests replace `§` with the secret.

/** Arguments for any program. A short secret looks like any other word, so only its position identifies it. */
export const SECRET_ARGUMENTS = [
  ...["--token §", "--token=§", "--api-key  '§'", '--client-secret "§"', "--password \\\n  §", "-storepass §"],
  ...["--db-pw §", "--auth 'Bearer §'", "--set auth.token=§", "-e DB_PASSWORD=§", '-e "API_KEY=§"', "-Dapp.password=§"],
  ...["-u me:§", "-fsSu me:§", "-ume:§", "--user=me:§", "--proxy-user 'me:§'", "-u §:"],
  ...["-H 'X-Team: §'", "-H X-Api-Key:§", '-H "Authorization:Splunk §"', "--header='api_key :  §'", "-H'Token: §'"],
  ...["-H 'Cookie: a=1; sid=§'", "-H 'Proxy-Authorization: Basic §'", "Authorization:Bearer\\ §", "X-Auth-Token:§"],
  `-H 'Authorization: Digest username="me", response="§"'`,
  ...["https://me:§@db.example.invalid/", "amqp://me:a/§@db.example.invalid", "'mysql://me:a#§@db.example.invalid/x'"],
  ...["'redis://:a?§@db.example.invalid'", "postgres://me:12/§@db.example.invalid/x", "me:§@db.example.invalid:5432/x"],
  ...[
    "'https://api.example.invalid/x?v=2&code=§'",
    "https://api.example.invalid/?§",
    "https://api.example.invalid/#id=§",
  ],
  ...["'Host=db;Password=a §;Port=1'", "'Driver={x};PWD={a;§}'", "'host=db password=§ port=1'", "'u:§@unix(/tmp/s)/d'"],
  ...[`-d '{"client_secret":"§"}'`, '-d "{\\"password\\": \\"§\\"}"', "-d 'user=me&password=§&x=1'", "-F token=§"],
  ...['"${GITHUB_TOKEN:-§}"', "${DB_PASS:=§}", '--token "${T-§}"', "--token ${X:-'§'}", `"$(get --password "§")"`],
  ...[
    `-c "ALTER USER me PASSWORD '§'"`,
    `-e "CREATE USER me IDENTIFIED BY '§'"`,
    "--password a\\&§",
    `--password 'a'"§"`,
  ],
];

/** Whole commands, in which the secret's position is specific to the program, as in `mysqldump -p§`. */
export const SECRET_COMMANDS = [
  ...["mysqldump -u me -p§ db", "docker exec db mariadb -p'§'", "sshpass -p § ssh -p 22 x", "redis-cli -a § ping"],
  ...["mongosh -u me -p § db", "docker login -u me -p § r", "az login -p §", "sqlcmd -U sa -P §", "unzip -P § a.zip"],
  ...["7z x -p§ a.7z", "ldapsearch -w §", "mosquitto_pub -P § -t a", "openssl enc -k §", "openssl rsa -passin pass:§"],
  ...["http -a me:§ x", "smbclient -U me%§ //x/y", "sqlplus -s me/§@db", "curl -b 'a=§' x", "curl -E c.pem:§ x"],
  ...["npm config set //r.example.invalid/:_authToken §", "setx API_KEY §", "git config --global github.token §"],
  ...["echo § | docker login --password-stdin", "echo '§' | sudo -S true", "ConvertTo-SecureString '§' -AsPlainText"],
  ...["export NPM_TOKEN=§", "$env:API_KEY='§'", "set PASSWORD=§&& run", "echo machine x login me password § > .netrc"],
  ...[`node -e "go({ apiKey: '§' })"`, `node -e 'go(process.env.API_KEY || "§")'`, `sh -c "run --token '§'"`],
  ...["twine upload -p § x", "lftp -u me,§ x", "ssh-keygen -N § -f x", "htpasswd -b file me §", "vault login §"],
  ...[
    "docker login --password-stdin <<< §",
    `node -e 'execSync("curl -u me:§ x")'`,
    `node -e 'spawn("mysql", ["-p§"])'`,
  ],
  ...[`node -e 'go("Bearer " + "§")'`, `tsx -e 'const password: string = "§"'`],
  `python -c "go(os.getenv('API_KEY', '§'))"`,
];

/** Arguments in which the position is no hint, so only a long, random-looking secret can be recognised. */
export const UNLABELLED_SECRETS = [
  ...["§", "-s §", "'§'", "--id=§", "pre_§", "§.§", "X=§", '{"a":["§"]}', "-k§"],
  ...["https://api.example.invalid/v1/§/run", "https://§@api.example.invalid/", "api.example.invalid/ping/§"],
];
