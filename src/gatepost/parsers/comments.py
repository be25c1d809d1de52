"""Blank out comments and docstrings, so that what is left is code.

Each language is a pattern for what only looks like a comment (mostly strings) and a list of patterns for comments.
Text in an unknown language is all code.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

    Syntax = tuple[str, tuple[str, ...]]

# An unclosed string runs to the end of its line or file, so that no text is searched twice.
_DOUBLE = r'"(?:[^"\\\n]++|\\.|(?!))*+"?'
_IN_SINGLE = r"(?:[^'\\\n]++|\\.|(?!))*+'?"
_SINGLE = f"'{_IN_SINGLE}"
_QUOTED = f"{_DOUBLE}|{_SINGLE}"
_TRIPLE = r'"""(?:[^"\\]++|\\.|"(?!"")|(?!))*+(?:""")?' + r"|'''(?:[^'\\]++|\\.|'(?!'')|(?!))*+(?:''')?"
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_BACKTICKS = r"`(?:[^`\\]++|\\.|(?!))*+`?"
_REGEX = r"/(?<=[(=,:!&|? ]/)(?![/* ])(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.|(?!)){0,80}+\]|(?!)){1,200}+/"
_URL = r"://"
_LINE = r"[^\r\n\u2028\u2029]*+"
_BLOCK = r"/\*(?:[^*]++|\*(?!/)|(?!))*+(?:\*/)?"
_SLASH_LINE = rf"//(?!go:generate){_LINE}"
_SLASHES = (_SLASH_LINE, _BLOCK)
_HASH = rf"#(?<![^\s;(]#){_LINE}"
_MARKUP = r"<!--(?:[^-]++|-(?!->)|(?!))*+(?:-->)?"
_RAW_RUST = r'r#"(?:[^"]++|"(?!#)|(?!))*+(?:"#)?|r"(?<!\wr")[^"]*+"?'
_LONG_DOUBLE = r'"(?:[^"\\]++|\\.|(?!))*+"?'

# `re` skips ahead to the next candidate only where every choice starts with a plain character.
_LANGUAGES: dict[str, Syntax] = {
    "py pyw pyi pyx bzl star bazel python": (_QUOTED, (f"#{_LINE}",)),
    "js mjs cjs jsx ts mts cts tsx node deno bun": (f"{_QUOTED}|{_BACKTICKS}|{_REGEX}|{_URL}", _SLASHES),
    "go": (f"{_DOUBLE}|{_CHARACTER}|`[^`]*+`?", _SLASHES),
    "rs": (f"{_RAW_RUST}|{_LONG_DOUBLE}|{_CHARACTER}", _SLASHES),
    "c h cc cpp cxx hpp hh hxx m mm cs fs java kt kts scala swift zig d v": (
        f"{_TRIPLE}|{_DOUBLE}|{_CHARACTER}|{_URL}",
        _SLASHES,
    ),
    "groovy gradle jenkinsfile dart sol proto json jsonc json5 css scss less mod": (
        f"{_TRIPLE}|{_QUOTED}|{_URL}",
        _SLASHES,
    ),
    "php phtml tf hcl nix": (f"{_QUOTED}|{_URL}", (*_SLASHES, rf"#(?![\[{{])(?<!\S#){_LINE}")),
    "vue svelte astro html htm": (
        f"{_QUOTED}|{_BACKTICKS}|{_URL}",
        (_MARKUP, *(rf"(?<!\S){comment}" for comment in _SLASHES)),
    ),
    "xml svg xsd xsl plist csproj props targets config xaml": (r"<!\[CDATA\[", (_MARKUP,)),
    "rb rake gemspec ruby gemfile rakefile vagrantfile fastfile podfile cr": (
        _QUOTED,
        (rf"#(?![{{$@])(?<![^\s;(]#){_LINE}", r"=(?<=^=)begin\b.*?(?:^=end|\Z)"),
    ),
    "pl pm perl": (_QUOTED, (_HASH, r"=(?<=^=)[a-z].*?(?:^=cut|\Z)")),
    "ex exs": (f"{_TRIPLE}|{_QUOTED}", (rf"#(?!\{{){_LINE}", r'@(?:module|type)?doc\s+(?:~[sS])?""".*?(?:"""|\Z)')),
    "sh bash zsh ksh dash ash fish csh tcsh bats command envrc bashrc zshrc profile": (
        rf"\\.|{_LONG_DOUBLE}|'[^'\n]*+'?|\$\{{[^}}\n]*+",
        (r"#(?<![^\s;]#)[^\n]*+",),
    ),
    "ps1 psm1": (_QUOTED, (r"<#.*?(?:#>|\Z)", _HASH)),
    "bat cmd": (_DOUBLE, (rf"^[ \t]*+(?:@?(?i:rem)\b|::){_LINE}",)),
    "sql lua hs elm": (_QUOTED, (r"--\[\[.*?(?:\]\]|\Z)", f"--{_LINE}", _BLOCK)),
    "el lisp scm clj cljs": (_LONG_DOUBLE, (f";{_LINE}",)),
    "erl": (_DOUBLE, (f"%{_LINE}",)),
    "vim": (_SINGLE, (rf'^[ \t]*+"{_LINE}',)),
    "vb vbs": (_DOUBLE, (f"'{_LINE}",)),
    "ml": (_DOUBLE, (r"\(\*.*?(?:\*\)|\Z)",)),
    "m4 ac": (_DOUBLE, (_HASH, rf"\bdnl\b{_LINE}")),
    "ini cfg conf service timer npmrc gitmodules lfsconfig editorconfig": (_DOUBLE, (_HASH, rf"^[ \t]*+;{_LINE}")),
    # An apostrophe inside a word opens no string.
    "yml yaml toml env properties txt in r jl nim tcl awk coffee nu mk mak make am cmake just cron lock gyp graphql"
    " makefile gnumakefile justfile dockerfile containerfile procfile crontab codeowners pipfile": (
        rf"{_DOUBLE}|'(?<!\w'){_IN_SINGLE}",
        (_HASH,),
    ),
}
_SYNTAX = {name: syntax for names, syntax in _LANGUAGES.items() for name in names.split()}
_PYTHON = _SYNTAX["py"]
# Several rules read one file. functools would cost a commit with a link in a comment more than a millisecond.
_recent: dict[tuple[Syntax, str], str] = {}
_MOST_RECENT = 3


def interpreter(text: str) -> str:
    """The program that a `#!` line names, without folder or version. Empty if there is none."""
    if not text.startswith("#!"):
        return ""
    programs = (word.rpartition("/")[2] for word in text[2:200].partition("\n")[0].split())
    return next((name.rstrip("0123456789.") for name in programs if name != "env" and name[:1] != "-"), "")


def without_comments(path: str, text: str) -> str:
    """The same text, line for line, with comments and docstrings taken out."""
    syntax = _syntax(path, text)
    if syntax is None:
        return text
    if (syntax, text) not in _recent:
        if len(_recent) == _MOST_RECENT:
            del _recent[next(iter(_recent))]
        _recent[syntax, text] = _code(syntax, text)
    return _recent[syntax, text]


def _code(syntax: Syntax, text: str) -> str:
    import re

    if syntax is _PYTHON:
        return _python_code(text)
    code, comments = syntax
    # An empty group at its end marks a comment. One around it would keep `re` from skipping ahead.
    pattern = "|".join([*(f"{comment}()" for comment in comments), code])
    return re.sub(pattern, _blank_comment, text, flags=re.DOTALL | re.MULTILINE)


def is_comment_line(path: str, line: str) -> bool:
    """A quick test that needs no pattern. False says nothing: ask `without_comments`."""
    syntax = _syntax(path, "")
    # With these the line could be the end of a string or comment, or be filled in by a template.
    if (
        syntax is None
        or not line.isascii()
        or any(mark in line for mark in ('"', "'", "`", "$", "{", "*/", "\r", "?>"))
    ):
        return False
    line = line.lstrip()
    _, comments = syntax
    if line.startswith("//"):
        return any(_SLASH_LINE in comment for comment in comments) and not line.startswith("//go:")
    return line.startswith("# ") and (syntax in (_PYTHON, _SYNTAX["sh"], _SYNTAX["rb"]) or _HASH in comments)


def _syntax(path: str, text: str) -> Syntax | None:
    name = path.rpartition("/")[2].lower()
    stem, dot, ending = name.rpartition(".")
    found = _SYNTAX.get(interpreter(text)) or _SYNTAX.get(ending)
    if found or (dot and stem):
        return found or _SYNTAX.get(name.lstrip(".").partition(".")[0])
    # Hooks, ignore lists and most other files without an ending take `#`.
    return _SYNTAX["yml"]


def _blank_comment(match: Match[str]) -> str:
    return " " + "\n" * match[0].count("\n") if match.lastindex else match[0]


def _python_code(text: str) -> str:
    """A docstring is a plain string that is a whole statement, which takes counting brackets."""
    import re

    # Code at the even places, and a comment or string between each two.
    parts = re.split(f"(#{_LINE}|{_TRIPLE}|{_QUOTED})", text, flags=re.DOTALL)
    depth = counted = 0
    for place in range(1, len(parts), 2):
        token = parts[place]
        if token[0] == "#":
            parts[place] = " "
        elif _stands_alone(parts, place):
            code = "".join(parts[counted:place:2])
            depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
            counted = place + 1
            if depth <= 0:
                parts[place] = " " + "\n" * token.count("\n")
    return "".join(parts)


def _stands_alone(parts: list[str], place: int) -> bool:
    """Whether a plain string has its lines to itself, but for a comment after it."""
    before, newline, lead = parts[place - 1].rpartition("\n")
    if (not newline and place > 1) or before.endswith("\\") or lead.strip() not in ("", "r", "R", "u"):
        return False
    rest = parts[place + 1].lstrip(" \t")
    if rest:
        return rest.startswith("\n")
    return place + 2 == len(parts) or parts[place + 2].startswith("#")
