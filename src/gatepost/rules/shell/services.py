"""Destroying data in a service, told by a verb among the arguments or by a statement for a database."""

from __future__ import annotations

import re

from gatepost.known.programs.entry import DATABASE, DESTROYING_VERBS, Entry, fits
from gatepost.known.programs.files import TEXT_OPTIONS
from gatepost.model.command import is_known
from gatepost.parsers.shell.options import Options
from gatepost.rules.shell import kinds
from gatepost.rules.shell.kinds import Objection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gatepost.model.command import Command

# At the start of a statement. Without the rest of its grammar, `drop` may start a sentence.
_SQL = r"""(?imx) (?:^|[;()]) [ \t]* (?:
    drop \s+ (?:table|database|schema|keyspace|index|view|materialized|user|role|owned|collection|measurement) \b
    | drop \s+ (?:extension|type|sequence|tablespace|subscription|publication|partition|stream|warehouse|catalog) \s
    | drop \s+ (?:function|procedure|trigger|policy) \s+ (?:if\s | [\w."]+ \s* (?:[;(]|$|on\s|cascade))
    | truncate \s+ (?:table\s | [\w."`]+ \s* (?:;|,|$|cascade|restart))
    | delete \s+ from \s
    | alter \s+ table \s [^;]{0,300}? \s (?:drop|delete) \s
    | update \s+ \S+ \s+ set \s (?![^;]{0,2000}\bwhere\b)
)"""
_OTHER_QUERIES = r"""(?imx)
    \.(?:drop\w{0,12}|deleteMany|remove) \s* \( | \bdetach \s+ delete\b | ^flush(?:all|db)\b
    | \.(?:destroy|delete)_all\b | \.updateMany \s* \( \s* \{\s*\}
"""
_NO_STATEMENT = r"'[^'\n]{0,2000}'|/\*[^*]{0,2000}\*/|--[ \t].*"
_SQLITE_QUERY = r"""(?ix) \s* (?:
    (?:select|explain|with) \s .* | pragma \s+ \w+ | pragma \s+ \w+_(?:x?info|list|check) \s* \([\w'" ]*\)
    | \.(?:tables|schema|indexes|indices|headers?|mode) [\w ]*
)? \s*"""
# A line of `go` or `/` ends a statement as a semicolon does.
_SQLITE_POWERS = r"""(?imx) ^[ \t]*(?:go\b|/) | \b (?:
    insert | update | delete | into | readfile | writefile | load_extension | edit | fsdir | zipfile | fts3_tokenizer
) \b"""
_SQLITE_FORMATS = "-readonly -header -noheader -column -json -csv -line -list -box -table -markdown -batch"
_TELLING_WORDS = ("drop", "truncate", "delete", "update", "remove", "destroy", "flush")
_LONG_TEXT_OPTIONS = " ".join(name for name in TEXT_OPTIONS.split() if len(name) > 2)
_HARMLESS_OPTIONS = "--help --dry-run --dryrun"
# Beyond these, an operand is rather a name than a subcommand.
_MAX_SUBCOMMAND_WORDS = 6


def check(command: Command, entry: Entry) -> Iterator[Objection]:
    by_verb = entry.destroys and _has_verb(command, f"{DESTROYING_VERBS}|{entry.destroys}")
    if by_verb or (entry.family == DATABASE and _has_statement(command, _SQL, _OTHER_QUERIES)):
        yield Objection(kinds.DESTROYS_DATA)


def check_unfamiliar(command: Command) -> Iterator[Objection]:
    """No list of services is ever whole, so the plainest verbs count for any program."""
    if _has_verb(command, DESTROYING_VERBS) or _has_statement(command, _SQL):
        yield Objection(kinds.DESTROYS_DATA)


def only_queries(command: Command) -> bool:
    """Whether sqlite3 is given nothing but a file, a format and statements that read."""
    words = [word for word in command.arguments if word.replace("--", "-") not in _SQLITE_FORMATS.split()]
    text = ";".join([*words[1:], command.stdin or ""])
    if not text.strip(";") or not is_known(text) or any(word.startswith("-") for word in words):
        return False
    # A line that starts with a dot is a command of its own, and needs no semicolon.
    statements = [" ".join(each.split()) for each in re.sub(r"(?m)^[ \t]*\..*", r";\g<0>;", text).split(";")]
    return not re.search(_SQLITE_POWERS, text) and all(re.fullmatch(_SQLITE_QUERY, each) for each in statements)


def _has_verb(command: Command, verbs: str) -> bool:
    options = Options(command.own_arguments, _LONG_TEXT_OPTIONS)
    if options.has(_HARMLESS_OPTIONS) or options.operands[:1] == ["help"]:
        return False
    switches = [name[2:] for name, value in options.given if name.startswith("--") and value != "false"]
    # `kv:key delete`, `apps:destroy`, `delete_queue`
    words = [word.lower().rpartition(":")[2].replace("_", "-") for word in options.operands[:_MAX_SUBCOMMAND_WORDS]]
    return any(fits(verbs, word) for word in words + switches if not {" ", ".", "/"}.intersection(word))


def _has_statement(command: Command, *patterns: str) -> bool:
    options = Options(command.own_arguments, "-c -e -q -Q -m --message --title --body")
    texts = [*options.operands, command.stdin or ""]
    texts += [value for name, value in options.given if value and name not in ("-m", "--message", "--title", "--body")]
    # Compiling the patterns costs more than the rest of a call.
    telling = [text for text in texts if any(word in text.lower() for word in _TELLING_WORDS)]
    return any(re.search(pattern, re.sub(_NO_STATEMENT, " ", text)) for text in telling for pattern in patterns)
