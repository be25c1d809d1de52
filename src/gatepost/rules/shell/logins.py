"""`ssh HOST COMMAND`, where a person can be shown all that it does."""

from __future__ import annotations

from gatepost.known.programs.network import SSH_PLAIN_OPTIONS, SSH_PLAIN_SETTINGS
from gatepost.known.programs.table import entry_of
from gatepost.model.command import is_known, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.rules.remote.trusted_hosts import is_loopback
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.network import has_secret
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from gatepost.model.command import Command
    from gatepost.rules.shell.place import Place

# Its files, users and packages are the other machine's affair. These are not.
_NEVER = (texts.CREDENTIAL, texts.DYNAMIC_CODE, texts.BYPASS, texts.REMOTE, texts.NETWORK, texts.UNPARSABLE)


class _Login:
    def __init__(self, command: Command) -> None:
        valued = entry_of("ssh").valued
        before = Options(command.arguments, valued, in_order=True)
        # Options may follow the host too.
        after = Options(before.operands[1:], valued, in_order=True)
        self.options = before.given + after.given
        self.user, _, self.host = "".join(before.operands[:1]).lower().rpartition("@")
        self.words = after.operands


def as_question(
    command: Command, commands: Sequence[Command], place: Place, screen: Callable[[str], Iterable[Objection]]
) -> Objection | None:
    """None unless it sends only its own text, to a machine that the person has logged in to before."""
    login = _Login(command)
    if not (place.lookups and _is_plain(login, command) and place.lookups().has_logged_in(login.host, place.home)):
        return None
    sent = [" ".join(login.words), command.stdin or ""]
    if any(map(_may_feed_others, commands)) or any(map(has_secret, sent)):
        return None
    if any(_is_never_asked(each) for text in sent for each in screen(text)):
        return None
    return Objection(kinds.LOGS_IN, short(login.host, 60), subjects=[("host", login.host)])


def _is_never_asked(objection: Objection) -> bool:
    is_plain_get = objection.milder is not None and objection.milder.kind is kinds.FETCHES
    return objection.kind is kinds.ON_DENY_LIST or (objection.rule in _NEVER and not is_plain_get)


def _may_feed_others(command: Command) -> bool:
    """The input of a group, a function, a wrapper or `exec` is that of the commands in or after it."""
    inputs = [each for each in command.redirects if each.operator.startswith("<") or each.descriptor == "0"]
    # A coprocess is written to by its descriptor.
    copies = [each.target for each in command.redirects if each.operator == ">&"]
    if any(target not in ("1", "2") for target in copies):
        return True
    return any(each.operator != "<<" or command.name == "exec" for each in inputs)


def only_signs_in(subject: str, command: Command, place: Place) -> bool:
    """The key after `-i` is used, and neither shown nor sent."""
    login = _Login(command)
    keys = [resolve_path(command.folder, value) for name, value in login.options if name == "-i" and value]
    if not (place.lookups and subject in map(place.show, keys) and _is_plain(login, command)):
        return False
    return place.lookups().has_logged_in(login.host, place.home)


def _is_plain(login: _Login, command: Command) -> bool:
    given = [*command.words, *([] if command.stdin is None else [command.stdin])]
    if command.environment or any(word.sources or word.glob or not is_known(word) for word in given):
        return False
    if any(each.operator.startswith("<") and each.operator != "<<" for each in command.redirects):
        return False
    for name, value in login.options:
        if name not in SSH_PLAIN_OPTIONS and not (name == "-o" and _is_plain_setting((value or "").lower())):
            return False
    # On this machine, a command would do what it may not do without ssh.
    return _is_name(login.host) and _is_name(login.user or "user") and not is_loopback(login.host)


def _is_plain_setting(setting: str) -> bool:
    name, _, value = setting.partition("=")
    return _is_name(value) and (name in SSH_PLAIN_SETTINGS or setting in SSH_PLAIN_SETTINGS)


def _is_name(text: str) -> bool:
    return text.replace(".", "").replace("-", "").replace("_", "").isalnum()
