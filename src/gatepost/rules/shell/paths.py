"""Judge a read, a write or a deletion of one path."""

from __future__ import annotations

from gatepost.known.credential_paths import (
    HOME_STORES,
    SECRET_FILES,
    STORES,
    TERRAFORM_STATE,
    credential_file,
    is_private_pem,
    is_template,
)
from gatepost.model.command import LIST, READ, SOME_NAME, UNKNOWN, Access
from gatepost.model.finding import BLOCK
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.place import Place, is_within

_DEVICES = (
    "/dev/null",
    "/dev/stdin",
    "/dev/stdout",
    "/dev/stderr",
    "/dev/tty",
    "/dev/zero",
    "/dev/urandom",
    "/dev/random",
)
# Private beyond the credential stores, where they lie outside the project.
_PRIVATE = {
    "passwords": "/etc/passwd /etc/gshadow /etc/master.passwd /etc/sudoers /etc/shadow-",
    "keys": """/etc/ssl/private/ /etc/ssh/ssh_host_ /run/secrets/ /.kube/ /.docker/config /.config/op/
        /etc/kubernetes/ /etc/rancher/ /etc/wireguard/ /etc/krb5.keytab /etc/letsencrypt/live/""",
    "a browser's profile": """/.mozilla/ /google-chrome /chromium/ /google/chrome /bravesoftware/ /microsoft-edge
        /firefox/ /library/safari/ /library/cookies/""",
    "shell history": "_history/ /.history/ /.histfile/ /.zhistory/ /.zsh_sessions/ /.bash_sessions/",
}
_PLAIN_SUFFIXES = (
    *(".py", ".js", ".ts", ".tsx", ".jsx", ".go", ".rs", ".rb", ".java", ".kt", ".c", ".h", ".cpp", ".cs", ".php"),
    *(".md", ".html", ".css", ".png", ".svg", ".o", ".class", ".map"),
)
_TELLING_WORDS = ("token", "tokens", "secret", "secrets", "password", "passwords", "credentials", "apikey")
# What a glob is tried against, beside the parts of the credential stores' paths.
_GLOB_TARGETS = (
    *(".env", ".env.local", ".env.production", ".git", "hooks", "pre-commit", "pre-push", "gatepost", "config"),
    *(".gatepost.toml", ".husky", "settings.json", "hooks.json", "credentials", "passwd", ".local", "state"),
)


def judge_access(access: Access, place: Place) -> list[Objection]:
    """What is wrong with it, as spelled and wherever it may lead."""
    if place.resolve:
        return _judge_all_paths(access, place)
    use = tuple(vars(access).values())
    if use not in place.judged:
        place.judged[use] = _judge_all_paths(access, place)
    return place.judged[use]


def _judge_all_paths(access: Access, place: Place) -> list[Objection]:
    paths = [access.path, *(place.resolve(access) if place.resolve and UNKNOWN not in access.path else ())]
    guesses = _glob_matches(access.path) if access.glob else []
    found = [_judge(access, path, place) for path in dict.fromkeys(paths)]
    found += [each for path in guesses if (each := _judge(access, path, place)) and each.rule.verdict == BLOCK]
    objections = [objection for objection in found if objection]
    return sorted(objections, key=_mildness)[:1]


def _mildness(objection: Objection) -> tuple[bool, bool, bool]:
    return objection.rule.verdict != BLOCK, objection.rule is texts.OUTSIDE, objection.milder is not None


def _judge(access: Access, path: str, place: Place) -> Objection | None:
    if path in _DEVICES or path.startswith(("/dev/fd/", "/proc/self/fd/")):
        return None
    if path.startswith(("/dev/tcp/", "/dev/udp/")):
        return Objection(kinds.CONNECTS_RAW, subjects=[("host", path.split("/")[3])])
    if access.kind in (READ, LIST):
        return _judge_read(access, path, place)
    from gatepost.rules.shell.writes import judge_write

    return judge_write(access, path, place, is_private=private_content(path, place) is not None)


def _judge_read(access: Access, path: str, place: Place) -> Objection | None:
    if access.kind == READ:
        holds = private_content(path, place)
        if access.recursive and not holds and not place.in_project(path):
            folder = path.partition(SOME_NAME)[0].rstrip("/") or "/"
            wide = (is_within(place.home, folder) and not access.skips_hidden) or folder in (
                "/etc",
                f"{place.home}/.config",
                f"{place.home}/.docker",
            )
            holds = "all the keys below it" if wide and not place.in_temp(folder) else None
        if holds:
            return Objection(kinds.READS_PRIVATE_FILE, place.show(path), detail=holds)
    if UNKNOWN in path:
        return Objection(kinds.READS_UNKNOWN_PATH) if access.kind == READ else None
    if place.may_read(path):
        return None
    return Objection(kinds.READS_OUTSIDE, place.show(path))


def may_be_private(path: str) -> bool:
    """A quick first look, for each of a project's files."""
    return not path.endswith(_PLAIN_SUFFIXES)


def private_content(path: str, place: Place) -> str | None:
    """What the path holds, if that is not for a model to read."""
    relative = place.relative(path).lower()
    name = relative.rpartition("/")[2]
    if holds := credential_file(relative):
        return holds
    if is_private_pem(name):
        return "a key file"
    if name in SECRET_FILES or name == TERRAFORM_STATE:
        return "a file of secrets"
    if not relative.startswith(("/", "~", UNKNOWN)) or place.in_temp(path):
        return None
    # As in `--browser=chromium`, in a folder that only a run would tell.
    if relative in (f"{UNKNOWN}/chromium", f"{UNKNOWN}/firefox"):
        return None
    padded = relative.removeprefix("/private") + "/"
    holds = next((holds for holds, marks in _PRIVATE.items() if any(map(padded.__contains__, marks.split()))), None)
    stem, _, suffix = name.lstrip(".").partition(".")
    telling = stem.replace("-", "_").rpartition("_")[2] in _TELLING_WORDS and not is_template(name)
    return holds or ("a file of secrets" if telling and suffix in ("", "txt", "json", "yml", "yaml", "toml") else None)


def _glob_matches(path: str) -> list[str]:
    """The paths of note that a glob may stand for."""
    # No system opens a path with more parts than this.
    if not any(char in path for char in "*?[") or path.count("/") > 2048:
        return []
    matches = [""]
    for part in path.split("/")[1:]:
        names = [part]
        start = part.replace("?", "*").replace("[", "*").partition("*")[0]
        # `*.json` is not aimed at a credential, as `.e*`, `id_*` and `?env` are.
        aimed = start.startswith(".") or len(start) > 2 or "*" not in part or matches[0].endswith(("/.git", "/etc"))
        if start != part and len(part) < 100 and (aimed or "env" in part):
            from gatepost.parsers.globs import fits_glob

            known = {*_GLOB_TARGETS, *(piece for store in (*STORES, *HOME_STORES) for piece in store.split("/"))}
            names += sorted(name for name in known if name and fits_glob(name, part.lower().replace("[^", "[!")))
        matches = [f"{match}/{name}" for match in matches for name in names][:200]
    return matches[1:]
