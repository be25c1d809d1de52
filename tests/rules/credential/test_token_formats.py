"""Every row of the tables gets strings built from its shape. Samples that are stated apart check the shapes."""

import base64
import binascii
import hashlib
import random
import re
import string
import uuid
from pathlib import Path

import pytest

from gatepost.known.token_formats import by_keyword, by_word
from gatepost.known.token_formats.notation import ALPHABETS, read_row
from gatepost.parsers.checksums import CHECKSUMS
from gatepost.rules.credential.secrets.finder import Finder
from gatepost.rules.credential.secrets.keywords import KEYWORDS
from gatepost.rules.credential.secrets.redact import redactions
from tests.support.rules import judge
from tests.support.secrets import ALNUM, HEX, noise

FORMATS = [read_row(row) for row in (by_keyword.TABLE + by_word.TABLE).splitlines() if not row.startswith("#")]
LINES = Path(__file__).with_name("token_samples.txt").read_text().splitlines()
SAMPLES = dict(line.split(" = ") for line in LINES if not line.startswith("#"))
LETTERS = {
    "a": ALNUM,
    "l": string.ascii_lowercase + string.digits,
    "u": string.ascii_uppercase + string.digits,
    "h": HEX,
    "d": string.digits,
    "b": ALNUM + "+/",
    "w": ALNUM + "_-",
}
by_shape = pytest.mark.parametrize("entry", [each for each in FORMATS if not each.needs_checksum], ids=lambda e: e.name)


def build(entry, mark, fill):
    pieces = [*entry.before, mark, *entry.after]
    return "".join(piece if isinstance(piece, str) else fill(piece, index) for index, piece in enumerate(pieces))


def tokens_in(text):
    return [(secret.label, secret.value.decode()) for secret in Finder().find(text.encode()) if secret.kind == "token"]


def test_tables():
    assert len({entry.name for entry in FORMATS}) >= 450
    assert len(KEYWORDS) == len(set(KEYWORDS))
    assert {entry.checksum for entry in FORMATS} == {None, *CHECKSUMS}


@by_shape
def test_must_match(entry):
    for mark in entry.marks:
        shortest = build(entry, mark, lambda run, seed: noise(run.least, run.alphabet, f"{entry.name} {seed}"))
        longest = build(
            entry, mark, lambda run, seed: noise(min(run.most, run.least + 300), run.alphabet, f"{entry.name} {seed}")
        )
        for token in (shortest, longest):
            for text in (token, f'x = "{token}"', f"one\\n{token}\n", f"?a={token}&b"):
                assert len(Finder().find(text.encode())) == 1
        (secret,) = Finder().find(shortest.encode())
        assert (secret.label, secret.start, secret.end) == (entry.name, 0, len(shortest))


@by_shape
def test_must_not_match(entry):
    for mark in entry.marks:
        short = build(entry, mark, lambda run, seed: noise(run.least // 4, run.alphabet))
        filler = build(entry, mark, lambda run, seed: next(c for c in "xX0" if c in run.alphabet) * run.least)
        assert tokens_in(f"{short} {filler} {mark} {mark}<your key> {mark}${{KEY}}") == []


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_written_without_the_tables(name):
    chance = random.Random(name)
    token = SAMPLES[name].replace("{id}", str(uuid.UUID(bytes=chance.randbytes(16), version=4)))
    token = re.sub(r"\{(\w)(\d+)\}", lambda run: "".join(chance.choices(LETTERS[run[1]], k=int(run[2]))), token)
    found = [(each.rule, each.message) for each in judge({"notes.txt": f"see {token}\n"})]
    assert ("credential.token", f"{name} is added") in found
    assert list(redactions(["before", token, "after"])) == [token]


def test_a_name_keeps_its_rule_and_gains_the_provider():
    (finding,) = judge({"a.txt": f'api_key = "fc-{noise(32, HEX)}"'})
    assert (finding.rule, finding.message) == ("credential.value", "Firecrawl key is added")


@pytest.mark.parametrize("path", ["a.py", "tests/test_a.py"])
def test_a_new_format_leaves_a_doubtful_name_its_finding(path):
    (finding,) = judge({path: f'zorbl_key = "samsara_api_{noise(30)}"'})
    assert (finding.rule, finding.message) == ("credential.value", "Samsara token is added")


def der(tag, content):
    return bytes([tag, 0x82]) + len(content).to_bytes(2, "big") + content


def test_an_rsa_key_on_one_line_without_its_header():
    chance = random.Random(0)
    pkcs1 = der(0x30, bytes.fromhex("020100") + der(0x02, b"\0" + chance.randbytes(256)) + chance.randbytes(920))
    pkcs8 = der(0x30, bytes.fromhex("020100300d06092a864886f70d0101010500") + der(0x04, pkcs1))
    for key in (pkcs1, pkcs8):
        line = base64.b64encode(key).decode()
        assert [each.rule for each in judge({"a.java": f'load("{line}");'})] == ["credential.token"]
        pem = f"-----BEGIN PRIVATE KEY-----\n{line}\n-----END PRIVATE KEY-----\n"
        assert [each.rule for each in judge({"a.txt": pem})] == ["credential.private-key"]
        assert [each.rule for each in judge({"a.txt": "x\n" + pem}, {"a.txt": "x\n"})] == ["credential.private-key"]
        assert judge({"a.txt": pem.replace("\n", "\n  ")}, {"a.txt": pem}) == []
        other = pem.replace(line[100:120], noise(20))
        assert [each.rule for each in judge({"a.txt": other}, {"a.txt": pem})] == ["credential.private-key"]


def in_base(number, alphabet, width):
    return "".join(alphabet[number // len(alphabet) ** place % len(alphabet)] for place in reversed(range(width)))


def test_a_checksum_confirms_a_token_that_looks_made_up():
    body = "xxxxxx" + noise(24)
    checksum = in_base(
        binascii.crc32(body.encode()), string.digits + string.ascii_uppercase + string.ascii_lowercase, 6
    )
    assert tokens_in(f"ghp_{body}{checksum}") == [("GitHub token", f"ghp_{body}{checksum}")]
    assert tokens_in(f"ghp_{body}{noise(6)}") == []


def bitcoin_key():
    raw = bytes.fromhex("0488ade4") + bytes(9) + random.Random(0).randbytes(65)
    raw += hashlib.sha256(hashlib.sha256(raw).digest()).digest()[:4]
    return in_base(int.from_bytes(raw, "big"), ALPHABETS["base58"], 111)


def nats_seed():
    raw = b"\x95\x00" + random.Random(0).randbytes(32)
    return base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")).decode().rstrip("=")


@pytest.mark.parametrize("token", [bitcoin_key(), nats_seed()], ids=["base58", "nkey"])
def test_a_weak_shape_needs_its_checksum(token):
    assert len(tokens_in(token)) == 1
    assert tokens_in(token[:30] + ("A" if token[30] != "A" else "B") + token[31:]) == []


def test_bech32_on_a_vector_of_bip_173():
    assert CHECKSUMS["bech32"]("abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw")
    assert not CHECKSUMS["bech32"]("abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxq")


def test_generated_tokens_are_not_taken_for_words():
    upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
    assert all(tokens_in("AKIA" + noise(16, upper, seed)) for seed in range(2000))
