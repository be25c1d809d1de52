import subprocess

from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.documents import DocumentError
from gatepost.parsers.git_config import parse_git_config
from tests.support.damage import damaged

SAMPLE = '[submodule "a.B"]\n\tpath = lib/a ; why\n\tURL = "https://git.corp.test/a" \\\n b\n[lfs] url=x\\ty\n\tflag\n'


def read_by_git(text):
    done = subprocess.run(["git", "config", "-f", "-", "--list", "-z"], input=text.encode(), capture_output=True)
    pairs = (entry.partition("\n") for entry in done.stdout.decode().split("\0")[:-1])
    return None if done.returncode else {key: value for key, _, value in pairs}


def words(entries):
    """Releases of git differ in whether a tab inside a value becomes a space."""
    return {key: value.split() for key, value in entries.items()}


@given(st.just(SAMPLE) | damaged(SAMPLE))
def test_what_we_accept_git_reads_alike(text):
    try:
        ours = {key: value for key, (value, _) in parse_git_config(text).items()}
    except DocumentError:
        assert text != SAMPLE
        return
    theirs = read_by_git(text)
    # A file that git refuses sends nobody anywhere.
    assert theirs is None or words(ours) == words(theirs)
