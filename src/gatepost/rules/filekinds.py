"""What a file is for, told from its path."""

from gatepost.rules.pathmatch import PathMatcher

_TESTS = PathMatcher(
    {
        "test": (
            *("test/", "tests/", "__tests__/", "spec/", "testdata/", "fixtures/", "__fixtures__/", "e2e/"),
            *("test_*.py", "*_test.py", "*_test.go", "*_spec.rb", "*_test.rb", "*.test.js", "*.test.ts"),
        )
    }
)


def is_test(path: str) -> bool:
    return bool(_TESTS.labels(path))
