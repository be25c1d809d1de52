"""`ssh HOST COMMAND`, where a person can be shown all that it does."""

from __future__ import annotations

from gatepost.known.programs.network import SSH_PLAIN_OPTIONS, SSH_PLAIN_SETTINGS
from gatepost.known.programs.table import entry_of
from gatepost.model.command import is_known, resolve_path
from gatepost.parsers.shell.options import Options
from gatepost.rules.shell import kinds, texts
from gatepost.rules.shell.kinds import Objection
from gatepost.rules.shell.network import has_secret
from gatepost.text import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from gatepost.model.command import Command
    from gatepost.rules.shell.place import Place

# Its files, users and packages are the other machine's affair. These are not.
_NEVER = (texts.CREDENTIAL, texts.DYNAMIC_CODE, texts.BYPASS, texts.REMOTE, texts.UNPARSABLE)


class _Login:
    def __init__(self, command: Command) -> None:
        valued = entry_of("ssh").valued
        before = Options(command.arguments, valued, in_order=True)
        # Options may follow the host too.
        after = Options(before.operands[1:], valued, in_order=True)
        self.options = before.given + after.given
        self.host = "".join(before.operands[:1]).rpartition("@")[2].lower()
        self.words = after.operands


def as_question(command: Command, place: Place, screen: Callable[[str], Iterable[Objection]]) -> Objection | None:
    """None unless it sends only its own text, to a machine that the person has logged in to before."""
    login = _Login(command)
    if not (place.lookups and _is_plain(login, command) and place.lookups().has_logged_in(login.host, place.home)):
        return None
    sent = [" ".join(login.words), command.stdin or ""]
    if any(map(has_secret, sent)) or any(each.rule in _NEVER for text in sent for each in screen(text)):
        return None
    return Objection(kinds.LOGS_IN, short(login.host, 60), subjects=[("host", login.host)])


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
        setting = (value or "").lower()
        is_plain_setting = name == "-o" and not {setting, setting.partition("=")[0]}.isdisjoint(SSH_PLAIN_SETTINGS)
        if name not in SSH_PLAIN_OPTIONS and not is_plain_setting:
            return False
    return login.host.replace(".", "").replace("-", "").replace("_", "").isalnum()
