from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.path_patterns import PathMatcher


@pytest.mark.parametrize(
    ("pattern", "matches", "misses"),
    [
        ("crontab", ["crontab", "a/CronTab"], ["crontab.md", "crontab/x"]),
        ("*.c", ["a.c", "x/y.C"], ["a.cc", "a.c/x"]),
        ("jenkinsfile*", ["Jenkinsfile", "a/Jenkinsfile.release"], ["MyJenkinsfile"]),
        ("pylock.*.toml", ["pylock.dev.toml"], ["pylock.toml"]),
        (".husky/", [".husky/pre-push", "web/.HUSKY/_/h"], [".husky", "my.husky/x"]),
        (
            "/.github/workflows/*.yml",
            [".github/workflows/a.yml"],
            ["a/.github/workflows/a.yml", ".github/workflows/b/a.yml"],
        ),
        ("*.service.d/", ["etc/a.service.d/x.conf"], ["etc/a.service"]),
        ("/config", ["config"], ["a/config"]),
    ],
)
def test_patterns(pattern, matches, misses):
    matcher = PathMatcher({"label": [pattern]})
    assert [path for path in matches + misses if matcher.labels(path) == ["label"]] == matches


def names(letters):
    return st.lists(st.text(letters, min_size=1, max_size=3), min_size=1, max_size=3)


@given(names("ab.*"), st.booleans(), st.booleans(), st.lists(names("ab."), max_size=20))
def test_no_way_of_filing_a_pattern_hides_a_match(parts, is_rooted, is_folder, paths):
    matcher = PathMatcher({"label": [("/" if is_rooted else "") + "/".join(parts) + ("/" if is_folder else "")]})
    filled = [part.replace("*", "a.b") for part in parts]
    for path in [*paths, filled, [*filled, "a"], ["b", *filled]]:
        runs = [(start, start + len(parts)) for start in ([0] if is_rooted else range(len(path)))]
        fitting = [path[start:end] for start, end in runs if (end < len(path) if is_folder else end == len(path))]
        expected = any(all(map(fnmatchcase, run, parts)) for run in fitting)
        assert bool(matcher.labels("/".join(path))) == expected
