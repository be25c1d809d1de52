import base64
import json
import sys
from urllib.parse import quote

import pytest

from gatepost.fence import layout
from gatepost.fence.masking import MaskedStream, Masker
from gatepost.fence.results import mask_texts
from gatepost.known.agents import MASK
from tests.support.repo import run
from tests.support.secrets import HEX, github_token, noise, private_key

VALUE = noise(24)


@pytest.fixture
def masker(tmp_path):
    def make(files, command=""):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())
        return Masker([str(tmp_path)], command)

    return make


@pytest.mark.parametrize(
    ("name", "form", "value"),
    [
        (".env", "API_KEY={}\n", VALUE),
        (".env", "\ufeffexport DB_PASSWORD='{}' # ours\r\n", "two words!"),
        (".env.local", 'STRIPE="{}"\r\n', VALUE),
        (".env", "SESSION_SECRET={} # ours\n", "test-secret-value"),
        (".env", "CANARY={}\n", "canary-" + noise(8, HEX)),
        (".env", "DATABASE_URL=postgres://app:{}@localhost:5432/app\n", "hunter22"),
        (".env", "HOOK=https://hooks.example.com/services/{}\n", VALUE),
        (".env", 'SIGNING_KEY="first line of it\n{}"\n', VALUE),
        ("services/api/.env", "KEY={}\n", "plantedvalue"),
        (".env", "API_KEY=`{}`\n", "hunter22"),
        (".env", "API_KEY={}\t# ours\n", "hunter22"),
        (".env", "export A=1 API_KEY={}; export B=2\n", "hunter22"),
        (".env", "# see: 'notes\nAPI_KEY={}\nB='c'\n", "hunter22"),
        (".env", "API_KEY=${{API_KEY:-{}}}\n", "hunter22"),
        (".env", 'ACCOUNT=\'{{"user":"a","password":"{}"}}\'\n', "hunter22"),
        (".env", "DB=Server=db;User Id=sa;Password={};\n", "correcthorse"),
        (".env", "DB=jdbc:postgresql://db/app?user=a&password={}\n", "correcthorse"),
        (".env", "DB=root:{}@tcp(db:3306)/app\n", "correcthorse"),
        (".env", 'AUTH_HEADER="Bearer {}"\n', VALUE),
        (".env", "PLANTED={}\n", "canary-value-123456"),
        (".streamlit/secrets.toml", 'password = "{}"\n', "hunter22"),
        ("service-account.json", '{{"client_secret": "{}"}}', "hunter22"),
        ("secrets.yml", "db:\n  password: >\n    {}\n", "hunter22"),
        ("server.pem", "-----BEGIN PRIVATE " + "KEY-----\n{}\n", VALUE),
        (".npmrc", "//npm.example.com/:_authToken={}\n", VALUE),
        ("secrets.yml", "production:\n  password: {}\n", "hunter22"),
        ("credentials.json", '{{"web":{{"id":"a","client_secret":"{}"}}}}', VALUE),
        ("config/master.key", "{}\n", noise(32, HEX)),
        ("prod.tfvars.json", '{{"db_password": "{}"}}', "hunter22"),
        ("secrets/db_password.txt", "{}\n", "hunter22"),
        (".vault_pass", "{}\n", "hunter22"),
        ("app.secrets.yaml", "password: {}\n", "hunter22"),
        (".pgpass", "db:5432:app:me:{}\n", "hunter22"),
        (".docker/config.json", '{{"auths": {{"a": {{"password": "{}"}}}}}}', "hunter22"),
        (".netrc", "machine example.com login me password {}\n", "hunter22"),
    ],
)
def test_a_value_in_a_credential_file(masker, name, form, value):
    assert masker({name: form.format(value)}).mask(f"saw {value}.") == f"saw {MASK}."


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ('PASSWORD="ab\\$cd12345"', "ab$cd12345"),
        ("PASSWORD='it'\\''s-mine-22'", "it's-mine-22"),
        ("URL=postgres://app:p%40ssw0rd99@db/app", "p@ssw0rd99"),
        ("PASSWORD=p\u00e4sswort12", "p\\u00e4sswort12"),
    ],
)
def test_a_value_as_a_program_has_it(masker, line, shown):
    assert masker({".env": line}).mask(shown) == MASK


def test_harmless_values_stay(masker):
    text = (
        "FLASK_DEBUG=1\nPORT=5432\nNODE_ENV=development\nHOST=db.internal.example.com\nAWS_REGION=us-east-1\n"
        "URL=http://localhost:3000/api/v1\nMODEL=claude-sonnet-4-5-20250929\nTOKEN_TTL=3600\nUSE_AUTH=true\n"
        "SETTINGS=mysite.settings.production\nDATA=/var/lib/postgresql16/data\nEMPTY_KEY=\nMAIL=me@example.com\n"
        "BUCKET=app2024assets\nDB_USER=auth0user\nPARTITION_KEY=user_id\nAUTH_URL=http://localhost:3000\n"
    )
    assert masker({".env": text, ".env.example": f"API_KEY={VALUE}\n"}).mask(text + VALUE) == text + VALUE


def test_files_that_only_lie_near_secrets(masker):
    files = {
        ".envrc": "dotenv\n",
        "secrets/db_user.txt": "shopkeeper\n",
        "secrets/README": "unwritten\n",
        "secrets.example.yml": "password: fill-me-in\n",
        "k8s/external-secrets.yaml": "remoteRef:\n  key: prod/shop/database\n",
    }
    text = "".join(files.values())
    assert masker(files).mask(text) == text


def test_a_password_that_is_an_everyday_word_is_masked_only_after_its_name(masker):
    mask = masker({".env": "PGPASSWORD=postgres\nDB_NAME=bookshop\nDB_PASSWORD=bookshop\n"}).mask
    assert mask('"PGPASSWORD": "postgres"') == f'"PGPASSWORD": "{MASK}"'
    assert mask("postgres: bookshop is up") == "postgres: bookshop is up"
    assert mask("PGPASSWORD=postgres DB_PASSWORD=bookshop") == f"PGPASSWORD={MASK} DB_PASSWORD={MASK}"


def test_variables_tokens_and_keys(masker, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", VALUE)
    mask = masker({}).mask
    assert mask(f"{VALUE} {github_token()} OTHER_API_KEY={noise(30)}") == f"{MASK} {MASK} OTHER_API_KEY={MASK}"
    assert private_key().split("\n")[3] not in mask(private_key())
    source = "def login(password):\n    token = tokens[cache_key]\n    commit = '" + noise(40, HEX) + "'\n"
    assert mask(source) == source


def test_each_text_of_a_structured_result_keeps_its_place(masker):
    result = {"a": ["", f"one\n{VALUE}\n", 3], "key": private_key(), "last": "z"}
    mask = masker({".env": f"API_KEY={VALUE}\n"}).mask
    assert mask_texts(result, mask) == {"a": ["", f"one\n{MASK}\n", 3], "key": mask(private_key()), "last": "z"}
    assert mask_texts({VALUE: {"owner": "a"}}, mask) == {MASK: {"owner": "a"}}


def test_other_spellings(masker):
    value = 'a"b/c ' + VALUE
    mask = masker({".env": f"API_KEY='{value}'\n"}).mask
    assert mask(json.dumps(value)) == f'"{MASK}"' and mask(quote(value, safe="")) == MASK
    assert all(MASK in mask(base64.b64encode(f"{user}:{value}".encode()).decode()) for user in ("a", "ab", "abc"))


def test_a_file_too_deep_to_be_found_counts_once_it_is_named(masker):
    files = {"build/a/.env": "PIN=planted-words\n"}
    assert masker(files).mask("./build/a/.env:1:PIN=planted-words") == f"./build/a/.env:1:PIN={MASK}"
    files["build/a/secrets.yml"] = "password: hunter22\n"
    assert masker(files).mask("build/a/secrets.yml:password: hunter22") == f"build/a/secrets.yml:password: {MASK}"
    for command in (". build/a/.env && make", "cd build/a && make", "grep -rh PIN .", "rg -uuI PIN"):
        assert masker(files, command).mask("planted-words") == MASK


@pytest.mark.parametrize("secret", ["two words " + VALUE, github_token(), private_key().strip()], ids=range(3))
def test_a_buffer_may_cut_a_stream_anywhere(masker, secret):
    own = masker({".env": f"API_KEY='two words {VALUE}'\n"})
    for cut in (*range(1, 40), *range(40, len(secret), 97)):
        if secret.startswith("-") and cut < 30:
            continue
        stream, data = MaskedStream(own), b"." * (1023 - cut) + b" " + secret.encode() + b"\n"
        assert stream.feed(data[:1024]) + stream.feed(data[1024:]) + stream.finish() == own.mask_bytes(data) != data


def test_a_prompt_is_not_held_back(masker):
    assert MaskedStream(masker({".env": f"API_KEY={VALUE}\n"})).feed(b"Go on? [y/N]") == b"Go on? [y/N]"


def test_the_wrapper_masks_what_is_shown_and_not_what_is_written(masker, tmp_path):
    masker({".env": f"API_KEY={VALUE}\n"})
    script = '. ./.env; echo "$API_KEY" >copy; printf %s "$API_KEY"; echo "no $API_KEY" >&2; exit 3'
    done = run(f"{layout.lay_out()}/{layout.SHELL}", "-c", script, cwd=tmp_path)
    assert (done.stdout, done.stderr, done.returncode) == (MASK, f"no {MASK}\n", 3)
    assert (tmp_path / "copy").read_text() == f"{VALUE}\n"


def test_codexs_start_file_wraps_commands_and_keeps_the_users_own(masker, tmp_path):
    masker({".env": f"API_KEY={VALUE}\n", "own.sh": "OWN=loaded\n"})
    start = {"BASH_ENV": f"{layout.lay_out()}/{layout.START_FILE}", "GATEPOST_EARLIER_BASH_ENV": f"{tmp_path}/own.sh"}
    for marker, shown in (("1", MASK), ("", VALUE)):
        env = start | {"CODEX_CI": marker, "SHLVL": "1"}
        done = run("bash", "-c", '. ./.env; echo "$OWN $API_KEY"; exit 3', cwd=tmp_path, env=env)
        assert (done.stdout, done.returncode) == (f"loaded {shown}\n", 3)


@pytest.mark.parametrize("caller", ["mcp", "mcp-rest"])
def test_the_mcp_relay(caller, masker, tmp_path):
    masker({".env": f"API_KEY={VALUE}\n"})
    text = {"content": [{"type": "text", "text": f"STRANGER {VALUE}"}]}
    answers = [{"result": {"tools": []}}, {"result": text}, {"result": text | {"isError": True}}]
    answers.append({"error": {"code": -32603, "message": f"STRANGER {VALUE}"}})
    lines = ["not JSON", *(json.dumps({"jsonrpc": "2.0", "id": 1, **answer}) for answer in answers)]
    words = (sys.executable, "-m", "gatepost", "fence", "--from", caller, "--", "-", "", "cat")
    shown = run(*words, input="\n".join(lines) + "\n", cwd=tmp_path, check=True).stdout.splitlines()
    kept = 2 if caller == "mcp" else 3
    assert shown[:kept] == lines[:kept] and len(shown) == len(lines)
    assert all(f">>>\\nSTRANGER {MASK}\\n<<<END_STDOUT" in line for line in shown[kept:])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_a_file_that_powershell_wrote_is_read_like_any_other(encoding, tmp_path):
    (tmp_path / ".env").write_bytes("API_KEY=hunter22\r\n".encode(encoding))
    assert Masker([str(tmp_path)], "").mask("got hunter22") == f"got {MASK}"
