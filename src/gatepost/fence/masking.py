"""Keep secrets out of what an agent is shown: token formats, and the values of credential files and variables."""

from __future__ import annotations

import os

from gatepost.fence.credential_files import entries_of, files_named, files_near
from gatepost.fence.team_formats import team_formats
from gatepost.known.agents import MASK
from gatepost.known.credential_names import is_credential_name
from gatepost.parsers.word_search import Words
from gatepost.rules.credential.secrets.keywords import TOKEN_ROWS, URL
from gatepost.rules.credential.secrets.mixed_words import long_mixed_words
from gatepost.text import rough_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

# Where a secret that we do not know by value may start, each with the finder's keyword. The last are for `env`, here
# or in a container. Other names are left alone, so that source code is shown as it is.
_KEYWORDS = {
    **{mark: mark.lower() for mark in (*TOKEN_ROWS, "PRIVATE KEY--", "PRIVATE KEY BLOCK--", "Private-Lines:", URL)},
    "_KEY=": "_key",
    "TOKEN=": "token=",
    "SECRET=": "secret",
    "PASSWORD=": "password",
}
_SIGNS = tuple(_KEYWORDS)
# How a search shows the name of a credential file, which may lie too deep to have been found.
_FILE_SIGNS = (
    *(b"/.env", b".env:", b"secrets.", b"secrets/", b"/credentials", b".npmrc", b".key:", b".pem:", b".dev.vars"),
    *(b".tfvars", b".tfstate", b"netrc", b".pgpass", b"account.json", b"auth.json", b".kube/", b".docker/"),
)
_STATE_PROGRAMS = ("terraform", "tofu", "terragrunt")
_VARIABLE_SIGNS = ("KEY", "TOKEN", "SECRET", "PASS", "PW", "AUTH", "CRED", "PAT")
_SHORTEST_ENCODED = 12
# A program's buffer cuts its output anywhere, in multiples of a block. So does a pipe that has filled up.
_BLOCK = 512
_LARGE_READ = 8192
_SHORTEST_START = 3
_MOST_HELD = 16 << 10


class Masker:
    """For a call that runs in the first of `folders`. Credential files in its `command` or `paths` count too."""

    def __init__(self, folders: Sequence[str], command: str = "", paths: Sequence[str] = ()) -> None:
        self._folders = list(dict.fromkeys(folders))
        words = rough_words(command)
        self._folders += [
            os.path.normpath(os.path.join(folders[0], os.path.expanduser(word)))
            for before, word in zip(words, words[1:], strict=False)  # noqa: RUF007
            if before == "cd"
        ][:8]
        self._team_formats = team_formats(self._folders)
        self._entries = [(name, value) for name, value in os.environ.items() if _is_credential_variable(name, value)]
        # Those that have been read whole. Of a large file that merely lies near, only the start is.
        self._files: set[str] = set()
        everywhere = _searches_without_names(words)
        wanted = set(files_named([*words, *paths], self._folders))
        near = set(files_near(self._folders, everywhere=everywhere))
        if everywhere or any(os.path.basename(word) in _STATE_PROGRAMS for word in words):
            wanted |= near
        self._entries += [entry for path in near - wanted for entry in entries_of(path, whole=False)]
        self._learn(wanted)

    def mask(self, text: str) -> str:
        data = text.encode("utf-8", "surrogatepass")
        masked = self.mask_bytes(data)
        return text if masked is data else masked.decode("utf-8", "surrogatepass")

    def mask_bytes(self, data: bytes) -> bytes:
        matches = self._words.find(data, overlapping=True)
        if self._meets_new_files(data, [start for index, start, _ in matches if index < len(_FILE_SIGNS)]):
            matches = self._words.find(data, overlapping=True)
        spans, hits = [], []
        for index, start, end in matches:
            if index >= len(_FILE_SIGNS) + len(_SIGNS):
                lead = self._leads[data[start:end]]
                if not (lead and data[end : end + 1].isalnum()):
                    spans.append((start + lead, end))
            elif index >= len(_FILE_SIGNS):
                hits.append((_KEYWORDS[_SIGNS[index - len(_FILE_SIGNS)]], start))
        secrets = []
        # Without one of these the finder has nothing to go on, and most output is spared loading it.
        if hits or self._team_formats or long_mixed_words(data):
            from gatepost.rules.credential.secrets.finder import Finder

            secrets = Finder(team_formats=self._team_formats).find(data, sorted(hits, key=lambda hit: hit[1]))
        if not spans and not secrets:
            return data
        from gatepost.rules.credential.secrets.redact import cover, spans_of

        return cover(data, [*spans, *spans_of(data, secrets)], MASK.encode())

    def safe_end(self, data: bytes, *, may_be_cut: bool) -> int:
        """How much of a stream's latest bytes cannot be the start of a secret whose rest is yet to come."""
        floor = max(len(data) - _MOST_HELD, 0)
        key = data.rfind(b"-----BEGIN", floor)
        if key >= 0 and b"PRIVATE KEY" in data[key : key + 50] and data.find(b"-----END", key) < 0:
            return key
        line = data.rfind(b"\n", floor) + 1 or floor
        word = max(data.rfind(b" ", line) + 1, line)
        is_cut = may_be_cut or self._words.find(data[word:], overlapping=True)
        ends = [word if is_cut else len(data)]
        for value in self._leads:
            at = data.find(value[:_SHORTEST_START], max(line, len(data) - len(value)))
            while at >= 0 and not value.startswith(data[at:]):
                at = data.find(value[:_SHORTEST_START], at + 1)
            if at >= 0:
                ends.append(at)
        end = min(ends)
        # Nor may the cut fall inside a value that has spaces.
        whole = self._words.find(data[line:], overlapping=True)
        return min([end, *(line + start for _, start, stop in whole if line + start < end < line + stop)])

    def _learn(self, files: set[str]) -> None:
        self._files |= files
        self._entries += [entry for path in files for entry in entries_of(path, whole=True)]
        # Each text to look for, with how many of its first bytes only lead up to the secret.
        self._leads: dict[bytes, int] = {}
        if self._entries:
            from gatepost.rules.credential.secrets.own_values import secret_values

            for lead, value in secret_values(self._entries, map(os.path.basename, self._folders)):
                start, secret = lead.encode("utf-8", "replace"), value.encode("utf-8", "replace")
                self._leads |= {start + secret: len(start)} if lead else dict.fromkeys(_spellings(secret), 0)
        self._words = Words(*_FILE_SIGNS, *map(str.encode, _SIGNS), *self._leads)

    def _meets_new_files(self, data: bytes, places: list[int]) -> bool:
        starts = {data.rfind(b"\n", max(at - 1000, 0), at) + 1 for at in places}
        names = {_name_on(data[start : start + 1000].partition(b"\n")[0]) for start in starts}
        words = [os.fsdecode(name) for name in names if b"\0" not in name]
        if new := set(files_named(words, self._folders)) - self._files:
            self._learn(new)
        return bool(new)


class MaskedStream:
    """Masks output as it comes, and holds back only what may be the start of a secret."""

    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._held = b""

    def feed(self, data: bytes) -> bytes:
        may_be_cut = len(data) % _BLOCK == 0 or len(data) >= _LARGE_READ
        data = self._held + data
        end = self._masker.safe_end(data, may_be_cut=may_be_cut)
        self._held = data[end:]
        return self._masker.mask_bytes(data[:end])

    def finish(self) -> bytes:
        held, self._held = self._held, b""
        return self._masker.mask_bytes(held)


def _searches_without_names(words: Sequence[str]) -> bool:
    """As `grep -rh` does, whose output does not tell which files it reached."""
    if not any(word.endswith("grep") or word in ("rg", "ag", "ack") for word in words):
        return False
    letters = "".join(word for word in words if word.startswith("-") and word[1:].isalpha())
    return "h" in letters or ("rg" in words and "I" in letters) or "--no-filename" in words or "--nofilename" in words


def _name_on(line: bytes) -> bytes:
    """Gemini CLI puts a label before it."""
    return line.removeprefix(b"Output: ").removeprefix(b"File: ").partition(b":")[0]


def _is_credential_variable(name: str, value: str) -> bool:
    if "://" in value and "@" in value:
        return True
    return (
        any(sign in name.upper() for sign in _VARIABLE_SIGNS) and is_credential_name(name) and not os.path.exists(value)
    )


def _spellings(value: bytes) -> Iterator[bytes]:
    """As programs print it: plain, in a JSON string, in a URL, and in base64 from each of its three offsets."""
    from binascii import b2a_base64

    yield value
    escaped = value.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    yield escaped
    # As Go writes JSON.
    yield escaped.replace(b"&", b"\\u0026").replace(b"<", b"\\u003c").replace(b">", b"\\u003e")
    if not value.isascii():
        import json

        yield json.dumps(value.decode())[1:-1].encode()
    yield b"".join(b"%c" % byte if chr(byte).isalnum() or byte in b"-._~" else b"%%%02X" % byte for byte in value)
    if len(value) >= _SHORTEST_ENCODED:
        for offset in range(3):
            part = value[offset:]
            yield b2a_base64(part[: len(part) // 3 * 3], newline=False)
