"""Find a project's credential files on disk, quickly enough to do so for every result."""

from __future__ import annotations

import os

from gatepost.known.credential_names import names_no_secret
from gatepost.known.credential_paths import (
    SECRET_FILES,
    SETTINGS_FOLDERS,
    STORES,
    holds_credentials,
    is_named_for_secrets,
    is_private_pem,
    is_template,
    is_terraform_state,
)
from gatepost.text import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_KEY_SUFFIXES = (".key", "key.pem", ".envrc")
_OTHERS_FOLDERS = frozenset(
    ("node_modules", "venv", "vendor", "target", "dist", "build", "__pycache__", "site-packages")
)
_ABOUT_THE_FOLDER = ("readme", "license", "makefile", "dockerfile", ".git")
# In a secrets folder, a name that ends in one of these is a setting's, or a source folder's own file.
_NO_SECRETS = ("owners", "codeowners", "build", "environment", "stage", "port", "from", "sender")
_MOST_FOLDERS = 60
_MOST_FOLDERS_SEARCHED = 20_000
_LARGEST_FILE = 256 << 10


def is_credential_file(path: str) -> bool:
    above, _, name = path.lower().rpartition("/")
    if name.endswith(_KEY_SUFFIXES):
        return "pub" not in name and not is_template(name)
    if name in STORES or name in SECRET_FILES or holds_credentials(name) or is_private_pem(name):
        return True
    if f"{above.rpartition('/')[2]}/{name}" in STORES or is_terraform_state(name) or name.endswith(".tfvars.json"):
        return True
    # `external-secrets.yaml` only says where secrets are kept.
    return _is_for_one_secret(path) or ("secrets" in name.split(".") and _is_for_secrets(name))


def _is_for_secrets(path: str) -> bool:
    return is_named_for_secrets(path) and not is_template(path)


def _is_for_one_secret(path: str) -> bool:
    """`secrets/db_password.txt` or `.vault_pass`, but not `secrets/db_user.txt`."""
    above, _, name = path.lower().rpartition("/")
    stem = name.removesuffix(".txt")
    if "." in stem[1:] or not _is_for_secrets(f"{above.rpartition('/')[2]}/{name}"):
        return False
    last_word = stem.replace("-", "_").rpartition("_")[2]
    return not (names_no_secret(stem) or stem.startswith(_ABOUT_THE_FOLDER) or last_word in _NO_SECRETS)


def entries_of(path: str, *, whole: bool) -> list[tuple[str, str]]:
    """The names and values in a credential file. Without `whole`, a large state is left for a call that reaches it."""
    name = os.path.basename(path).lower()
    data = read_start(path, whole=whole and is_terraform_state(name))
    if not data or (is_terraform_state(name) and not whole and len(data) == _LARGEST_FILE):
        return []
    text = decode(data)
    is_one_secret = _is_for_one_secret(path) and len(text.split()) == 1
    if is_terraform_state(name) or name == ".pgpass" or is_one_secret:
        from gatepost.rules.credential.secrets.kept_values import bare_passwords, state_entries

        return state_entries(text) if is_terraform_state(name) else bare_passwords(name, text)
    from gatepost.rules.credential.secrets.own_values import entries_in

    return entries_in(text)


def project_top(folder: str) -> str:
    """The work tree that holds the folder, or else the folder."""
    top, home = folder, os.path.expanduser("~")
    while top not in (home, os.path.dirname(top)):
        if os.path.lexists(os.path.join(top, ".git")):
            return top
        top = os.path.dirname(top)
    return folder


def files_near(folders: Iterable[str], *, everywhere: bool = False) -> Iterator[str]:
    """Those in these folders, in the folders up to their projects' tops, and in the nearest folders below.

    With `everywhere`, in all that a search would reach but for installed packages.
    """
    waiting = []
    for folder in folders:
        top = project_top(folder)
        while folder != top:
            waiting.append(folder)
            folder = os.path.dirname(folder)
        waiting.append(top)
    waiting = list(dict.fromkeys(waiting))
    for number, folder in enumerate(waiting):
        if number == (_MOST_FOLDERS_SEARCHED if everywhere else _MOST_FOLDERS):
            return
        try:
            entries = list(os.scandir(folder))
        except OSError:
            continue
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if not (_is_left_out(entry.name, everywhere=everywhere) or entry.path in waiting[:8]):
                    waiting.append(entry.path)
            elif is_credential_file(entry.path):
                yield entry.path


def _is_left_out(folder: str, *, everywhere: bool) -> bool:
    if everywhere:
        return folder in (".git", "node_modules", "site-packages")
    return folder in _OTHERS_FOLDERS or (folder.startswith(".") and folder not in SETTINGS_FOLDERS)


def files_named(words: Iterable[str], folders: Iterable[str]) -> list[str]:
    """Those that these words name from any of these folders, however deep they lie."""
    names = [os.path.expanduser(word) for word in set(words) if is_credential_file(word)]
    return [os.path.normpath(os.path.join(folder, name)) for folder in folders for name in names]


def read_start(path: str, *, whole: bool = False) -> bytes:
    """Empty for what is no readable, regular file. A secret manager may serve `.env` through a pipe."""
    if "\0" in path or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(-1 if whole else _LARGEST_FILE)
