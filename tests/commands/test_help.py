import shlex

import pytest

from gatepost import cli
from gatepost.commands import COMMANDS, load_command

USAGES = [
    usage for name in COMMANDS for top in [load_command(name).USAGE] for usage in (top, *top.subcommands.values())
]


@pytest.mark.parametrize("usage", USAGES, ids=lambda usage: usage.name)
def test_help_ends_with_an_example_that_the_command_accepts(usage, capsys):
    assert cli.run([*usage.name.split(), "--help"]) == 0
    example = capsys.readouterr().out.partition("\nexample:\n")[2]
    name = usage.name.split()[0]
    assert f"gatepost {usage.name}" in example
    lexer = shlex.shlex(example.partition(f"gatepost {name}")[2], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words = []
    for word in lexer:
        if word[:1] in "|<>)&;" or word.startswith(')"'):
            break
        words.append(word)
    assert load_command(name).USAGE.parse(words)
