"""Values for which a person struck keys in order."""

import string

import pytest

from gatepost.rules.credential.secrets.redact import redact
from tests.support.rules import judge, verdicts
from tests.support.secrets import HEX, github_token

TYPED = "".join(letter + str(number % 10) for number, letter in enumerate(string.ascii_lowercase[:18], 1))
TOKEN = "ghp_" + TYPED


@pytest.mark.parametrize(
    ("path", "text", "rule"),
    [
        ("app.py", f'client = connect("{TOKEN}")', "token"),
        ("keys.txt", "dop_v1_" + HEX * 4, "token"),
        ("app.py", f'JWT_SECRET = "{TYPED}"', "value"),
        ("app.go", f'var encryptionKey = []byte("{TYPED}")', "value"),
        (".env", f"SECRET_KEY_BASE={TYPED}", "value"),
    ],
    ids=range(5),
)
def test_found_and_masked_but_not_in_a_sample(path, text, rule):
    assert verdicts({path: text}) == {f"credential.{rule}": "block"}
    assert "[redacted]" in redact(text, path)
    for sample in (f"tests/{path}", f"examples/{path}", f"{path}.example", "guide.mdx"):
        assert verdicts({sample: text}) == {}


@pytest.mark.parametrize(
    "text",
    [
        *("ghp_" + "x" * 36, "ghp_" + "Q" * 36, "ghp_" + string.ascii_lowercase + string.digits),
        *(f"ghp_EXAMPLE{TYPED}", f"ghp_test0{TYPED}", TOKEN[:-1], "key-" + TYPED[:32]),
        *(f'{name} = "{TYPED}"' for name in ("api_key", "client_secret", "STRIPE_SECRET_KEY", "MAILGUN_SECRET")),
        *(f'{name} = "{TYPED}"' for name in ("fake_secret", "secret_id", "hashed_password")),
        f'JWT_SECRET = "your{TYPED.upper()}"',
    ],
    ids=range(15),
)
def test_a_plain_placeholder_passes(text):
    assert verdicts({"app.py": text}) == {}


def test_filler_hides_no_token_and_changes_no_fingerprint():
    (alone,) = judge({"a.py": github_token()})
    beside = judge({"a.py": f"glpat-{TYPED * 8}-{github_token()}"})
    assert [each.fingerprint for each in beside] == [alone.fingerprint]


@pytest.mark.parametrize("text", ['<input placeholder="%s" />', "  example: %s", "# A token, e.g. %s"])
def test_filler_that_is_shown_passes_and_a_real_token_there_does_not(text):
    assert verdicts({"form.vue": text % TOKEN}) == {}
    assert verdicts({"form.vue": text % github_token()}) == {"credential.token": "block"}


@pytest.mark.parametrize(
    ("folder", "is_found"),
    [("example/lib", False), ("sample/src/main/java", False), ("src/main/java/com/example/demo", True)],
)
def test_a_package_s_name_makes_no_sample(folder, is_found):
    assert bool(judge({f"{folder}/App.java": f'JWT_SECRET = "{TYPED}"'})) == is_found
