"""The many ways of writing a secret down, and what only looks like one. `@@` stands for a random value."""

import base64
import json
import random
import string

import pytest

from gatepost.parsers.settings import SettingsError
from gatepost.rules.credential.secrets.redact import redact
from gatepost.rules.policy.file import parse_policy
from tests.support.rules import judge
from tests.support.secrets import ALNUM, HEX, aws_key, github_token, noise

RANDOM = noise(24)
SECRET = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: app\n"
FOUND = [
    *(
        ("a.py", f'{name} = "@@"')
        for name in ("MISTRAL_KEY", "deepSeekKey", "COHERE_PROD_KEY", "groq_api", "zorbl_key")
    ),
    ("notes.txt", "API Key: @@"),
    ("a.js", 'const config = { datadogKey: "@@" };'),
    ("a.py", 'db_password: Optional[str] = "@@"'),
    ("a.py", 'db_password: str | None = "@@"'),
    ("a.py", 'api_key: SecretStr = Field(default="@@", alias="KEY")'),
    ("a.py", 'password: str = Field(\n    description="For the store",\n    default="@@",\n)'),
    ("a.py", 'token = SecretStr("@@")'),
    ("a.py", 'password = os.getenv("DB", "@@")'),
    ("a.py", 'x = env("DB_PASSWORD", default="@@")'),
    ("a.py", 'get(url, auth=("me", "@@"))'),
    ("a.py", 'server.login("me", "@@")'),
    ("a.c", 'char password[] = "@@";'),
    ("a.c", 'static const wchar_t api_key[33] = L"@@";'),
    ("a.go", 'var jwtKey = []byte("@@")'),
    ("a.rs", 'let token: String = String::from("@@");'),
    ("a.kt", 'val password: String? = "@@"'),
    ("a.kt", 'mapOf("password" to "@@")'),
    ("a.cs", 'public string Password { get; set; } = "@@";'),
    ("a.cs", 'new NetworkCredential("me", "@@");'),
    ("a.vb", 'Dim password As String = "@@"'),
    ("a.r", 'password <- "@@"'),
    ("a.rb", 'ENV.fetch("API_TOKEN") { "@@" }'),
    ("a.php", '$token .= "@@";'),
    ("a.java", 'source.setPassword("@@");'),
    ("a.java", 'builder().withApiKey("@@").build();'),
    ("a.java", 'builder().accessToken("@@").build();'),
    ("a.java", 'DriverManager.getConnection(url, "me", "@@");'),
    ("a.bicep", "param adminPassword string = '@@'"),
    ("a.tf", 'variable "db_password" {\n  description = "For the store"\n  type = string\n  default = "@@"\n}'),
    ("a.tf", 'variable "db_password" { default = "@@" }'),
    ("a.yml", "DbPassword:\n  Type: String\n  Default: @@\n"),
    ("a.yml", "password: >-\n  @@\n"),
    ("a.yml", "url: ${DB_PASSWORD:-@@}"),
    ("a.json", '{\n  "name": "DB_PASSWORD",\n  "value": "@@"\n}'),
    ("a.xml", "<password>\n    @@\n</password>"),
    ("a.xml", "<password><![CDATA[@@]]></password>"),
    ("a.xml", "<name>store.password</name>\n<value>@@</value>"),
    ("a.plist", "<key>ApiKey</key>\n<string>@@</string>"),
    ("a.cs", '"Server=db;Uid=sa;Pwd=@@;"'),
    ("a.cs", '"Driver={SQL};Server=db;UID=sa;PWD={@@};"'),
    ("a.go", '"app:@@@tcp(db:3306)/app"'),
    ("a.java", '"jdbc:oracle:thin:app/@@@db:1521:app"'),
    ("a.sh", "curl -u @@: https://api.example.com"),
    ("a.sh", "mysql -uroot -p@@ app"),
    ("a.sh", "mysqldump \\\n  -h db \\\n  -p'@@' app"),
    ("a.sh", "docker login -u me -p @@ registry.example.com"),
    ("a.sh", "echo @@ | docker login -u me --password-stdin"),
    ("a.sh", "sshpass -p @@ ssh host"),
    ("a.sh", "redis-cli -a @@ ping"),
    ("a.sql", "CREATE USER app IDENTIFIED BY '@@';"),
    ("a.ini", "password = k7x&9@@"),
    ("a.yml", "db:\n  password: k7x&(9@@ # for now"),
    ("a.properties", "db.password=k7;x<9@@"),
    ("a.yml", SECRET + "stringData:\n  payments: @@\n"),
    ("a.yml", "stringData:\n  payments: '@@'\n" + SECRET),
    ("a.yml", "kind: List\nitems:\n- kind: Secret\n  stringData:\n    payments: @@\n"),
    ("a.json", json.dumps({"kind": "Secret", "stringData": {"payments": "@@"}}, indent=2)),
    ("a.json", json.dumps({"kind": "Secret", "stringData": {"payments": "@@"}})),
    ("kustomization.yaml", "kind: Kustomization\nsecretGenerator:\n- name: app\n  literals:\n  - payments=@@\n"),
    (".streamlit/secrets.toml", 'payments = "@@"'),
    ("secrets/payments.txt", "@@\n"),
    ("a.py", 'client = Mistral("@@")'),
    ("a.py", 'wandb.login(key="@@")'),
    ("a.py", 'KEYS = {"cohere": "@@"}'),
    ("a.py", 'API_KEYS = ["@@"]'),
    ("a.py", 'api_keys = {"billing": "@@"}'),
    ("a.py", 'password: Annotated[str, Field(min_length=8)] = "@@"'),
    ("a.py", 'parser.add_argument("--api-key", help="for the store", default="@@")'),
    ("a.py", 'password = os.environ.get("DB") or "@@"'),
    ("a.py", 'get("https://api.example.com/v1?q=1&key=@@")'),
    ("a.py", 'run(["tool", "--password", "@@"])'),
    ("a.py", 'connect("host=db user=app password=k7&@@ dbname=app")'),
    ("a.js", 'const apiKey = process.env.KEY || "@@";'),
    ("a.js", 'auth: { user: "me", pass: "@@" }'),
    ("a.js", 'request.setHeader("Authorization", "Bearer " + "@@");'),
    ("a.js", 'jwt.sign(payload, "@@")'),
    ("a.go", 'Password string `default:"@@"`'),
    ("a.swift", 'request.setValue("@@", forHTTPHeaderField: "X-Api-Key")'),
    ("a.cpp", 'std::string password{"@@"};'),
    ("a.c", '#define WIFI_PSK "@@"'),
    ("a.gradle", 'buildConfigField "String", "API_KEY", "\\"@@\\""'),
    ("a.erl", '{password, <<"@@">>}'),
    ("a.pl", "my $password = q{@@};"),
    ("a.ps1", '$p = ConvertTo-SecureString "@@" -AsPlainText'),
    ("a.sql", "CREATE LOGIN app WITH PASSWORD = N'@@';"),
    ("a.sql", "ALTER USER app IDENTIFIED WITH caching_sha2_password BY '@@';"),
    ("a.config", '<add value="@@" key="ApiKey" />'),
    ("a.xml", '<meta-data android:name="com.acme.API_KEY"\n  android:value="@@"/>'),
    ("a.yml", "api_keys:\n  - @@\n"),
    ("a.conf", "requirepass @@"),
    ("a.sh", 'curl -u "me":"@@" https://example.com'),
    ("a.sh", "vault login @@"),
    ("a.sh", "export BUNDLE_GEMS__ACME__DEV=me:@@"),
    ("a.txt", '"BOT_TOKEN=4417:@@\\nMODE=1"'),
    ("a.py", 'user, password = "me", "@@"'),
    ("a.js", 'const [password, user] = ["@@", "me"];'),
    ("a.sh", "echo me:@@ | sudo chpasswd"),
    ("a.sh", 'chpasswd <<< "root:@@"'),
    ("a.sh", "echo @@ | sudo -S true"),
    ("a.sh", "sqlplus me/@@@db"),
    ("a.py", 'run(["mysql", "-u", user, "-p@@"])'),
    ("a.py", "run([\n    'docker', 'login', '-u',\n    'me',\n    '-p',\n    '@@',\n])"),
    ("a.yml", 'test: ["CMD", "mysqladmin", "ping", "-p@@"]'),
    ("a.yml", "tokens:\n  billing: none\n  payments: @@\n"),
    ("a.json", json.dumps({"api_keys": {"live": {"payments": "@@"}}}, indent=2)),
    ("a.toml", '[passwords]\nalice = "@@"'),
    ("a.yml", "datadog:\n  site: eu\n  key: @@\n"),
    ("a.py", 'API_KEY_ZORBL = "@@"'),
    ("a.js", 'const passwordAdmin = "@@";'),
    ("a.py", 'key = "@@"  # for Shodan'),
    ("a.py", "api = shodan.Shodan('@@')"),
    ("a.go", 'c := datadog.NewClient("@@")'),
    ("a.py", 'googlemaps.Client(key="@@")'),
    ("a.py", 'tweepy.OAuthHandler(app_id, "@@")'),
    ("a.js", 'bot.login("@@");'),
    ("a.js", 'connect("zorbl_secret_@@");'),
    ("a.sh", "MAILJET=@@"),
    ("a.sh", "curl https://app.azurewebsites.net/f?code=@@"),
    ("a.sh", "git clone https://@@:x-oauth-basic@github.com/a/b"),
    ("a.sh", "mvn verify -Dsonar.login=@@"),
    ("a.ps1", '$sonarLogin = "@@"'),
    ("a.sh", "SONAR_LOGIN=@@"),
    ("a.js", 'mistralKeyToken = "@@"'),
    ("notes.txt", "The API key for production is @@"),
    ("a.py", 'token = "test-123-@@"'),
    ("a.md", "https://example.com/a.png?token=@@"),
    ("notes.txt", "my token is @@"),
    ("notes.txt", "| API key | @@ |"),
    (".bundle/config", 'BUNDLE_GEMS__ACME__TEST: "me:@@"'),
    (".bundle/config", 'BUNDLE_HTTPS://GEMS__ACME__TEST/PRIVATE/: "me:@@"'),
    ("Dockerfile", "RUN BUNDLE_GEMS__ACME__TEST=me:@@ bundle install"),
    ("a.sh", "bundle config gems.acme.example me:@@"),
    ("a.sh", 'bundle config set --global https://gems.acme.example/ "@@" && bundle install'),
    ("a.sh", "composer config http-basic.repo.example me @@"),
    ("a.sh", "poetry config pypi-token.acme @@"),
    ("a.sh", "kubectl create secret generic app \\\n  --from-literal=payments=@@"),
    ("a.bat", "net use Z: \\\\files\\share /USER:me @@"),
    ("a.bat", "signtool sign /f a.pfx /p @@ a.exe"),
    ("a.erl", '-define(API_KEY, "@@").'),
    ("a.cpp", 'constexpr auto kApiKey = R"(@@)";'),
    ("a.c", 'char password[LONGEST + 1] = "@@";'),
    ("a.ino", 'const char WIFI_PASSWORD[] PROGMEM = "@@";'),
    ("a.py", 'geocoder_token = "pk.@@"'),
    ("a.sh", "FLY_TOKEN=FlyV1 @@"),
    ("a.txt", "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db secret:@@"),
    ("a.yml", SECRET + "stringData:\n  conf: |\n    secret @@ for each node\n"),
    ("a.py", 'api_secret = "@@/20240131/eu-west-1/s3/aws4_request"'),
    ("a.py", 'password = "password@1.2.@@"'),
    ("a.py", 'password = "@@/password@1.2.3"'),
    ("a.js", 'zorblKeyToken = "@@"'),
    ("a.lua", 'local password <const> = "@@"'),
    ("a.ts", 'API_KEY: z.string().min(1).default("@@"),'),
    ("a.xml", "<name>fs.secret.key</name>\n<value>\n@@\n</value>"),
    ("a.yml", "password: &shared @@"),
    ("a.yml", "password: !!str @@"),
    ("a.tf", 'resource "kubernetes_secret_v1" "app" {\n  data = {\n    payments = "@@"\n  }\n}\n'),
]
SEALED = "AgB" + noise(700)
PASSING = [
    ("a.sh", "bundle config set local.rack src/@@"),
    ("a.sh", "bundle config set path vendor/@@"),
    ("a.sh", "bundle config gems.acme.example @@:$GEMS"),
    ("a.sh", "BUNDLE_GEMS__ACME__TEST=@@:$GEMS bundle install"),
    (".bundle/config", 'BUNDLE_LOCAL__RACK: "@@"'),
    ("a.sh", "kubectl create secret generic app --from-literal=client_id=@@"),
    ("a.sh", "kubectl create configmap app --from-literal=payments=@@"),
    ("a.ts", 'sortKey: z.string().default("@@"),'),
    ("a.xml", '<transport ufrag="Ab3d" pwd="@@"/>'),
    ("a.tf", 'resource "kubernetes_secret" "app" {\n  data = {\n    payments = var.@@\n  }\n  type = "@@"\n}\n'),
    *(("a.py", f'{name} = "@@"') for name in ("cacheKey", "STRIPE_PUBLISHABLE_KEY", "site_key", "key")),
    ("a.py", 'password = vault.get_secret("@@")'),
    ("a.py", 'password = table["@@"]'),
    ("a.py", 'check_password("@@")'),
    ("a.py", "password = a1[x2]&b3Y"),
    ("a.tf", 'variable "db_password" {\n  type = string\n}\nvariable "build" {\n  default = "@@"\n}'),
    ("a.cs", '"Server=db;Uid=sa;Pwd={0};"'),
    ("a.cs", '"Server=localhost;Uid=sa;Pwd=hunter22;"'),
    ("a.sh", 'mysql -p"$DB_PASSWORD2x" app; docker run -p 8080:80 a1b2c3; mkdir -p @@'),
    ("a.yml", "password: *database2Password"),
    (".github/workflows/secrets.yml", f"jobs:\n  a:\n    steps:\n      - uses: actions/checkout@{noise(40, HEX)}\n"),
    ("a.yml", SECRET + "stringData:\n  host: db.example.com\n  client_id: @@\n  mode: read-only\n"),
    ("a.yml", SECRET + "---\nkind: ConfigMap\ndata:\n  build: @@\n"),
    ("a.yml", f"kind: SealedSecret\nspec:\n  encryptedData:\n    password: {SEALED}\n"),
    ("a.yml", f"kind: SealedSecret\nspec:\n  encryptedData:\n    password: {noise(90)}\n"),
    ("secrets.yml", f"password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  {noise(80, string.digits)}\n"),
    ("secrets.yml", f"$ANSIBLE_VAULT;1.1;AES256\n{noise(80, HEX)}\n"),
    ("a.json", f'{{"password": "$ANSIBLE_VAULT;1.1;AES256\\n{noise(80, HEX)}"}}'),
    ("a.yml", "password: '{cipher}@@'"),
    ("a.har", '"a=ice-ufrag:F7gI\\r\\na=ice-pwd:@@\\r\\n"'),
    ("a.md", f"https://team.notion.site/Public-API-{noise(32, HEX).upper()}"),
    ("a.md", f"https://www.notion.so/team/Rotate-the-key-{noise(32, HEX)}"),
    ("a.css", f"url(data:image/png;base64,{noise(20)}+{aws_key()}/{noise(200)})"),
    ("a.txt", f"{noise(100)}-AIza{noise(35)}_{noise(100, seed=1)}"),
    ("a.txt", f"{noise(64)}\n{aws_key()}+{noise(43)}\n{noise(64, seed=1)}\n"),
    ("a.py", f'pwd = "/tmp/{noise(20)}"'),
    ("a.py", 'names = ["id", "token", "@@"]'),
    ("a.py", 'api_keys = {"id": "@@"}'),
    ("a.py", 'token = "3fa85f64-5717-4562-b3fc-2c963f66afa6"'),
    ("a.py", 'password = "four tiny blue cats"'),
    ("tests/test_a.py", f'token = "{noise(12, HEX)}"'),
    ("a.js", 'const ids = { spotify: "@@", google: "@@" };'),
    ("a.js", f'init({{ clientToken: "pub{noise(32, HEX)}", token: "sb_publishable_@@" }})'),
    ("a.json", f'{{"mistral": "{noise(40, HEX)}"}}'),
    ("a.yml", "initial_token: 3074457345618258602"),
    ("a.json", '{"iceParameters": {"usernameFragment": "F7gI", "password": "@@"}}'),
    ("a.md", '"accessToken": "@@..."'),
    ("a.txt", "token ZYXWVUTSRQPONMLKJIHGFEDC"),
    ("a.py", 'password = "Administrator1!"'),
    ("tests/test_a.py", 'password = "Winter!Harbor42"'),
    ("Dockerfile", f"ENV GPG_KEY={noise(40, HEX).upper()}\nENV GPG_KEYS={noise(40, HEX, 1).upper()}"),
    ("a.yml", "password: $6$@@$@@"),
    ("a.yml", "htpasswd: registry_user:$2y$10$@@"),
    ("a.yml", "secrets:\n  - @@"),
    ("a.txt", f"signed with gpg key {noise(40, HEX).upper()}"),
    ("a.txt", "https://example.com/sheet?key=@@"),
    ("a.txt", "key file: @@.json"),
    ("a.py", 'password, build = None, "@@"'),
    ("a.py", 'connect(user, password, build = "@@")'),
    ("a.py", 'run(["mysql", "-p", "@@"]); run(["docker", "run", "-p", "8080:80", "@@"])'),
    ("a.sh", 'echo "me:$PASSWORD2x" | chpasswd'),
    ("a.yml", "tokens:\n  id: @@\n  usdc:\n    address: @@\nbuild: @@\n"),
    ("a.yml", "js-tokens:\n  shasum: @@\nkeys:\n  n: @@\ncache:\n  key: @@\n"),
    ("a.py", 'api_key_id = "@@"\npassword_salt = "@@"\nkey = "@@"  # of the cache'),
    ("a.js", 'mixpanel.init("@@"); new OAuthClient("@@"); getClient("@@");'),
    ("a.js", 'load("cache_key_@@"); x = { id: "zorbl_token_@@" };'),
    ("a.js", 'dsn = "https://@@@errors.example.com/1"'),
    ("a.py", 'token = "sk_invalid_key_1234567890"'),
    ("a.py", 'api_key = "sync-engine-test-key-0123456789"'),
    ("a.py", 'header = "Bearer eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.payload.signature"'),
    ("tests/test_a.py", 'password = "sup3rs3cr3t"'),
    ("a.sh", 'regex="\\"access_token\\":\\"\\([-._0-9A-Za-z]*\\)\\""'),
    ("a.sh", "date -u +%Y-%m-%dT%H:%M:%S.000Z"),
    ("a.sh", "ssh -i ~/.ssh/deploy_key ubuntu@203.0.113.48 uptime"),
    ("a.sh", "# https://me:ghp_abc123@example.com and https://me:STORE_PASSWORD@example.com"),
    ("a.rs", f'const USDC_TOKEN: Pubkey = pubkey!("{noise(44, "123456789ABCDEFGHJKabcdefghijk")}");'),
    ("a.md", "![](https://files.example.com/o/a.png?alt=media&token=@@)"),
    ("a.md", "![](https://example.com/gh/a/b/graph/badge.svg?token=@@)"),
    ("a.txt", f"{noise(90)}+{'A' * 30}{noise(80)}/{noise(200)}"),
    ("a.html", f'<link href="/assets/favicon.ico-{noise(32, HEX)}.png">'),
    ("a.html", f"icons/key-{noise(32, HEX)}@2x.png locale/sk-{noise(32, HEX)}.min.js fc-{noise(32, HEX)}.css"),
    ("a.http", "Authorization: AWS4-HMAC-SHA256 Credential=me/20240131/eu-west-1/s3/aws4_request, SignedHeaders=host"),
    ("a.txt", "Authorization: Credential=me7/20240131/0/127/aws4_request"),
    ("a.tf", '"arn:aws:secretsmanager:eu-west-1:111122223333:secret:db7-k9Xq2R"'),
    ("a.lock", '"jsonwebtoken": ["jsonwebtoken@9.0.2", ""], "@types/jsonwebtoken": ["@types/jsonwebtoken@9.0.10"]'),
    ("a.yml", "# Needs authorization enabled on each node.\n" + SECRET),
    ("a.js", 'init({ clientKey: "Mid-client-@@", accessToken: "pk.eyJ@@" })'),
    ("a.cs", 'PublicKeyToken = "@@"; objectKeyToken = "@@"; keyToken = "@@"'),
    ("a.py", f"task_test_{noise(30)} = cache_key_{noise(64, HEX)}"),
]
ACME = {"name": "Acme deploy key", "prefix": "acme_", "alphabet": "base32", "length": 26}


def secrets(after, before=None, **options):
    rules = {f"credential.{name}" for name in ("token", "value", "url-password", "file")}
    return [finding for finding in judge(after, before, **options) if finding.rule in rules]


@pytest.mark.parametrize(("path", "text"), FOUND)
def test_found_once_and_masked(path, text):
    text = text.replace("@@", RANDOM, 1)
    assert [finding.verdict for finding in secrets({path: text})] == ["block"]
    assert len(secrets({path: "\ufeff" + text.replace("\n", "\r\n")})) == 1
    assert RANDOM not in redact(text, path)


@pytest.mark.parametrize(("path", "text"), PASSING, ids=range(len(PASSING)))
def test_look_alike_passes(path, text):
    assert secrets({path: text.replace("@@", RANDOM)}) == []


@pytest.mark.parametrize(("path", "text"), [case for case in FOUND if case[0].endswith((".tf", ".xml", ".yml"))])
def test_a_new_value_under_an_old_name(path, text):
    before = text.replace("@@", noise(24, seed=1))
    assert len(secrets({path: text.replace("@@", RANDOM)}, {path: before})) == 1
    assert secrets({path: before + "\n# note\n"}, {path: before}) == []


@pytest.mark.parametrize("raw", [RANDOM.encode(), random.Random(0).randbytes(32)], ids=["text", "bytes"])
def test_encoded_value_in_a_kubernetes_secret(raw):
    assert len(secrets({"a.yml": f"{SECRET}data:\n  payments: {base64.b64encode(raw).decode()}\n"})) == 1


@pytest.mark.parametrize(("suffix", "line"), [("ini", "password = "), ("yml", "password: ")])
def test_most_generated_passwords_are_found_without_quotes(suffix, line):
    alphabet = ALNUM + "!#$%&()*+,-./:;<=>?@[]^_{|}~"
    files = {f"{seed}.{suffix}": line + noise(16, alphabet, seed) for seed in range(300)}
    assert len(secrets(files)) >= 280


@pytest.mark.parametrize("text", ['user, password = "me", "@@"', "echo me:@@ | chpasswd", '["mysql", "-p@@"]'])
def test_a_short_password_away_from_its_name(text):
    assert len(secrets({"a.txt": text.replace("@@", "k7" + "Xq9R2vBw4")})) == 1


def test_a_name_in_an_argument_list_keeps_its_rule():
    (finding,) = secrets({"a.py": f'run(["mysql", "--password={RANDOM}"])'})
    assert finding.rule == "credential.value"


@pytest.mark.parametrize("password", ["Winter!Harbor42", "Sunshine@2019"])
def test_a_password_that_a_person_chose(password):
    assert len(secrets({"a.java": f'source.setPassword("{password}");', "a.py": f'db_password = "{password}"'})) == 2


@pytest.mark.parametrize("gap", ["", " "])
def test_an_app_password_of_small_letters(gap):
    password = gap.join(noise(4, "bcdfgjkqvwxz", seed) for seed in range(4))
    assert len(secrets({"settings.py": f'EMAIL_HOST_PASSWORD = "{password}"'})) == 1


@pytest.mark.parametrize("value", [noise(14, HEX), noise(18, string.digits)])
def test_a_short_key(value):
    assert len(secrets({"a.py": f'api_token = "{value}"', "a.go": f'var apiToken string = "{value}"'})) == 2


def test_a_wallet_s_key_is_told_from_an_address():
    key, address = "0x" + noise(64, HEX), "0x" + noise(40, HEX)
    for name in ("SIGNING_KEY", "AUTH_TOKEN", "apiToken"):
        assert len(secrets({"a.js": f'const {name} = "{key}"'})) == 1
    assert secrets({"a.js": f'f({{ apiKey: "{address}", token: "{key}", poolKey: "{key}" }})'}) == []


@pytest.mark.parametrize("project", ["a", "ab", "abc"])
def test_supabase_s_key_for_browsers_passes_and_its_other_does_not(project):
    def assigned(role):
        claims = json.dumps({"ref": noise(20) + project, "role": role, "iat": 1}, separators=(",", ":"))
        payload = base64.urlsafe_b64encode(claims.encode()).decode().rstrip("=")
        return {"a.js": f'apiKey = "eyJ{noise(33)}.{payload}.{noise(43)}"'}

    assert secrets(assigned("anon")) == []
    assert len(secrets(assigned("service_role"))) == 1


@pytest.mark.parametrize("line", ['token = "{}"', 'token: Optional[str] = "{}"'])
@pytest.mark.parametrize(
    ("lead", "token", "tail"), [("ta", f"sk_test_{noise(30)}", ""), (f"{noise(20)}+", aws_key(), f"/{noise(90)}")]
)
def test_a_secret_value_round_a_token_s_shape_keeps_that_token_s_fingerprint(line, lead, token, tail):
    (alone,) = secrets({"a.py": f"# {token}"})
    (inside,) = secrets({"a.py": line.format(lead + token + tail)})
    assert (inside.rule, inside.fingerprint) == ("credential.token", alone.fingerprint)


@pytest.mark.parametrize("text", ["key-@@", "key-@@.txt", "key-@@.json", "key-@@ a.png", "key-@@.pngs", "shpat_@@.png"])
def test_a_token_of_hex_digits_that_names_no_asset(text):
    assert len(secrets({"a.txt": text.replace("@@", noise(32, HEX))})) == 1


@pytest.mark.parametrize("line", ["secret @@ # for each node", "run --token @@ --url a", "run --secret @@ and wait"])
def test_a_weak_value_with_more_on_its_line_is_no_prose(line):
    assert len(secrets({"a.yml": f"{SECRET}stringData:\n  conf: |\n    {line.replace('@@', 'zebrafrog')}\n"})) == 1


def test_a_password_that_ends_as_a_signature_s_method():
    assert len(secrets({"a.py": 'password = "k9Xq2R7z' + '-HMAC-SHA1"'})) == 1


def test_a_github_token_in_base64_still_blocks():
    assert len(secrets({"a.txt": f"{noise(100)}-{github_token()}-{noise(100)}"})) == 1


def test_two_tokens_in_one_value_are_two_findings():
    assert len(secrets({"a.py": f'token = SecretStr("{github_token()},{github_token(1)}")'})) == 2


def test_what_a_cut_leaves_of_a_token_is_masked():
    assert redact(f"signkey-prod-{noise(30, HEX)}...") == "signkey-prod-[redacted]..."


def test_masking_hides_no_command():
    assert "./x9Zq" in redact("password=a1B;./x9Zq\n")


@pytest.mark.parametrize(
    "line", ["password = " + "a1B" * 60, "token = " + "a1B[" * 70 + '"', "secret: a1B" + " " * 280]
)
def test_text_that_invites_backtracking(line):
    assert secrets({"a.txt": (line + "\n") * 50}) == []


@pytest.mark.parametrize("text", ["see @@", 'api_key = "@@"', "https://me:@@@example.com"])
def test_a_team_s_format(text):
    token = "acme_" + noise(26, string.ascii_uppercase + "234567")
    text = text.replace("@@", token, 1)
    (finding,) = secrets({"a.txt": text}, policy={"tokens": [ACME]})
    assert (finding.rule, finding.message) == ("credential.token", "Acme deploy key is added")
    assert token[5:] not in redact(text)
    assert len(secrets({f"logs/{token}": "x"}, policy={"tokens": [ACME]})) == 1
    assert len(secrets({"a.txt": base64.b64encode(token.encode())}, policy={"tokens": [ACME]})) == 1
    assert secrets({"a.txt": f"see {token}"}) == []
    assert secrets({"a.txt": f"{token[:-1]} acme_{'X' * 26}"}, policy={"tokens": [ACME]}) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"prefix": "(a+)+"}, "not a pattern"),
        ({"prefix": "a"}, "prefix"),
        ({"alphabet": "[a-z]"}, "alphabet"),
        ({"length": 4}, "length"),
        ({"max_length": 20}, "max_length"),
        ({"regex": "a"}, "unknown key"),
    ],
)
def test_a_bad_format_is_refused(change, cause):
    lines = (f"{key} = {json.dumps(value)}" for key, value in (ACME | change).items())
    with pytest.raises(SettingsError, match=cause):
        parse_policy("\n".join(["[[tokens]]", *lines]).encode())


@pytest.mark.parametrize("encode", [bytes, base64.b64encode])
def test_a_newly_known_token_in_a_store_is_still_known_by_its_value(encode):
    value = encode(f"LTAI{noise(16)}".encode()).decode()
    (in_store,) = secrets({"a.yml": f"{SECRET}data:\n  payments: {value}\n"})
    assert in_store.rule == "credential.value"
    assert "Alibaba" in in_store.message
