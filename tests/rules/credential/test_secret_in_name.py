import string

import pytest

from tests.support.rules import verdicts
from tests.support.secrets import HEX, aws_key, github_token, noise


@pytest.mark.parametrize(
    "path",
    [
        *(github_token(), f"logs/{github_token()}.txt", f"{aws_key()}/notes.md"),
        # One has no digit, and one no long run of letters and digits.
        *("AKIA" + noise(16, string.ascii_uppercase), f"glpat-{noise(9)}_{noise(10)}"),
    ],
)
def test_a_token_in_a_new_path(path):
    assert verdicts({path: ""}) == {"credential.token": "block"}
    assert verdicts({path: "more\n"}, {path: ""}) == {}
    assert verdicts({path: None}, {path: ""}) == {}


@pytest.mark.parametrize(
    "path",
    [
        *(f"dist/token.{noise(32, HEX)}.js", "src/OAuth2AccessTokenProviderFactory.java", f"key_{noise(24)}.png"),
        *(f"public/favicon.ico-{noise(32, HEX)}.png", f"key-{noise(32, HEX)}.svg"),
    ],
)
def test_ordinary_long_names_pass(path):
    assert verdicts({path: ""}) == {}
