"""Secrets that are assembled when a test runs, so that none is committed. They open nothing."""

import base64
import random
import string
import textwrap

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def noise(length, alphabet=ALNUM, seed=0):
    return "".join(random.Random(f"{seed} {length}").choices(alphabet, k=length))


def github_token(seed=0):
    return "ghp_" + noise(36, seed=seed)


def aws_key(seed=0):
    return "AKIA" + noise(16, string.ascii_uppercase + "234567", seed)


def private_key(seed=0, kind="RSA PRIVATE KEY", size=600):
    body = textwrap.fill(base64.b64encode(random.Random(seed).randbytes(size)).decode(), 64)
    return f"-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n"
