"""What is taken for inert is never screened, so each text here is held against the screen itself."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gatepost.known.programs.table import all_entries
from gatepost.rules.shared import shell_gains
from gatepost.rules.shared.inert import is_inert
from gatepost.rules.shell import texts
from gatepost.rules.shell.in_project import screen_in_project

CASES = [
    line.replace("⏎", "\n")
    for path in sorted((Path(__file__).parent.parent / "shell").glob("*.txt"))
    for line in path.read_text("utf-8").splitlines()
]
SYNTAX = [*" ;|&<>(){}*?.,/'\"\\$=-#!@:+%\n\r", "${x}", "$x", "(N)", "..", "-o"]


def is_worth_screening(text):
    return any(
        objection.rule is texts.NETWORK or shell_gains._is_harm(command, objection, connects=False)
        for command, objection in screen_in_project(text)[1]
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "vue-tsc -b && vite build --config ./vite.config.js --mode=test",
        "pnpm run build && node scripts/pack.js -e",
        "rm -f *.log build/*.o",
        "${SPHINXBUILD} -b html docs",
        "Installing dependencies with ${agent}...\\n",
        "It doesn't import the file",
    ],
)
def test_everyday_text_is_inert(text):
    assert is_inert(text)


@pytest.mark.parametrize(
    "text",
    [
        "n'c' example.com 1",
        "n\\c example.com 1",
        "n\\\nc example.com 1",
        "x # y\\\nnc example.com 1",
        "n$'\\x63' example.com 1",
        'n$"c" example.com 1',
        "n``c example.com 1",
        "n${x:-c} example.com 1",
        "{n,}c example.com 1",
        "n(N)c example.com 1",
        "x=c; n$x example.com 1",
        "for x in c; do n$x example.com 1; done",
        "basename n > f; basename 'c example.com 1' >> f; ./f",
        "squawk 'BEGIN { socket; connect; system(x) }'",
        "unknown 'nc example.com 1'",
        "node -e 'require(\"child_process\").execSync(atob(x))'",
        "node jsr:@example/tool",
        "npm run x -- sh -c 'nc example.com 1'",
        "cd; cat .netrc",
        'cat "$HOME"/.netrc',
        "rm -rf ..",
        "rm -rf .gi*",
        "rm $RANDOM/pre-push",
        "find . -name pre-push -delete",
        "touch lefthook-local.yml",
        "unknown -o.husky/pre-commit",
        "unknown -o/etc/cron.d/job",
        "unknown --output=/etc/cron.d/job",
        "HUSKY=0 ./release",
    ],
)
def test_harm_is_not_inert_however_it_is_spelled(text):
    assert is_worth_screening(text)
    assert not is_inert(text)


def test_no_case_of_the_screen_is_hidden():
    assert [case for case in CASES if is_inert(case) and is_worth_screening(case)] == []


def test_no_known_program_is_hidden():
    calls = [call for name in all_entries() for call in (name, f"{name} uninstall x", f"unknown -- {name} . *")]
    assert [call for call in calls if is_inert(call) and is_worth_screening(call)] == []


@pytest.mark.parametrize("start", ["npm run", "pnpm run", "yarn run", "node a.js", "python a.py", "ruby a.rb"])
def test_what_follows_a_script_is_that_scripts_own(start):
    entry = all_entries()[start.split()[0]]
    endings = [*entry.wraps, "-e socket;connect", *(pattern for does in entry.does for pattern in does.patterns)]
    calls = [f"{start} {re.sub(r'[|][^ ]*', '', ending)}" for ending in endings]
    assert [call for call in calls if is_inert(call) and is_worth_screening(call)] == []


@settings(max_examples=500, deadline=None)
@given(st.sampled_from([case for case in CASES if len(case) < 50]), st.data())
def test_no_syntax_hides_a_case(text, data):
    for piece in data.draw(st.lists(st.sampled_from(SYNTAX), max_size=3)):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + piece + text[at:]
    assert not (is_inert(text) and is_worth_screening(text))
