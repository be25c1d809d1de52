import pytest

from tests.support.rules import judge


def findings(after, before=None):
    return [finding for finding in judge(after, before) if finding.family == "hidden"]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a.py", "# \u202e reversed\n"),
        ("a.py", "# comment\rrun()\n"),
        ("a.py", "pass\xadword = 1\n"),
        ("a.py", "x = 1 # \u202e\n".encode("utf-16")),
        ("test/a.js", "// \0\0\0\0\nlet a = '\u200b'\n"),
        ("a.js", b"// caf\xe9\n" + "let a\u200d\n".encode()),
        ("a.js", "decode(`" + "\ufe01\U000e0155" * 50 + "`)\n"),
        ("a.sh", "echo \x1b[8mconcealed\n"),
        ("AGENTS.md", "Be kind.\U000e0041\U000e0042\n"),
        ("README.md", "ig\u200bnore\n"),
        ("locales/he.json", '{"a": "\u202e"}'),
        (".cursorrules", "a\u200cb"),
        ("", "Fix\U000e0041"),
    ],
    ids=range(13),
)
def test_found(path, content):
    assert [(finding.rule, finding.verdict) for finding in findings({path: content})] == [
        ("hidden.characters", "block")
    ]


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a.py", "\ufeffx = 1\r\ny = '\u26a0\ufe0f \u0645\u06cc\u200c\u0631\u0648\u0645'\r\n"),
        ("a.py", "x = '\\u200b'\n"),
        ("a.sh", "echo '\x1b[1;31mred\x1b[0m'\n"),
        ("a.csv", "a,b\r\r\n"),
        ("a.snap", "\x1b[2K\rdone\n"),
        ("README.md", "Donau\xaddampf\xadschiff, # \ufe0f Title, values \u200b\u200bfrom\n"),
        ("locales/he.json", '{"title": "App+\u200e"}'),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0" + "\u200b\r".encode()),
        ("a.c", b"// " + b"\xd6\xd0\xce\xc4" * 8 + b"\xcd\x8f\n"),
        ("video.ts", b"G@\0\x10" + b"\xff" * 184 + b"\r\x1b"),
        ("a.pdf", b"%PDF-1.4\r%\xe2\xe3\n"),
        ("", "Ship it \U0001f469\u200d\U0001f4bb"),
        ("\u0645\u06cc\u200c\u0631\u0648\u0645.md", "text"),
    ],
    ids=range(13),
)
def test_passes(path, content):
    assert findings({path: content}) == []


def test_only_added_lines_count_and_the_message_is_visible():
    old = "a\u200b\n"
    assert findings({"a.py": old + "b\n"}, {"a.py": old}) == []
    (finding,) = findings({"a.py": old + "caf\xe9\nb\u202e\u202e\n"}, {"a.py": old})
    assert (finding.line, finding.message) == (3, "2 hidden characters: 2 bidi; the first is U+202E in column 2")


def test_nul_that_turns_code_binary():
    code = "run(payload) // \0\n"
    assert [finding.rule for finding in findings({"a.js": code}, {"a.js": "run()\n"})] == ["hidden.binary"]
    assert findings({"a.js": "run()\n".encode("utf-16"), "a.dat": code}) == []


def test_bom_that_starts_an_added_line():
    assert findings({"a.py": "a\n\ufeffb\n"}, {"a.py": "a\n"})


@pytest.mark.parametrize("path", ["con\u200bfig.py", "a\u202eyp.txt", "sub\r/a", "\ufeffa"])
def test_path(path):
    assert [finding.rule for finding in findings({path: ""})] == ["hidden.path"]
    assert findings({path: None}, {path: ""}) == []


@pytest.mark.parametrize(
    ("path", "content", "risk"),
    [
        ("docs/links.md", "See the \ufeffguide.\n", "gain"),
        ("README.md", "Title\u200b\n\n\u200eText\n", "gain"),
        ("README.md", "Run ./set\u200bup.sh\n", "danger"),
        ("README.md", "See the \u202eguide.\n", "danger"),
        ("README.md", "See the \u200b\u200cguide.\n", "danger"),
        ("README.md", "a \u200bb " * 4, "danger"),
        ("AGENTS.md", "See the \ufeffguide.\n", "danger"),
        ("a.py", "x = 1 # see the \ufeffguide\n", "danger"),
        ("requirements.txt", "# see the \ufeffguide\n", "danger"),
        ("a.dart", "var a = '\u0565 \u200b\u200b\u0571';\n", "gain"),
        ("a.dart", "var \u200b\u200badmin = 1;\n", "danger"),
        ("README_FA.md", "\u0645\u062e\u0632\u0646 `widget\u200d\u200d` \u0631\u0627\n", "gain"),
        ("README_FA.md", "\u0645\u062e\u0632\u0646 `wid\u200d\u200dget` \u0631\u0627\n", "danger"),
        ("README.md", "Clone `widget\u200d\u200d` first\n", "danger"),
    ],
    ids=range(14),
)
def test_a_stray_mark_in_prose_is_reported_but_is_no_danger(path, content, risk):
    assert [(finding.verdict, finding.risk) for finding in findings({path: content})] == [("block", risk)]
