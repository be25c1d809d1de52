import pytest


@pytest.fixture(params=["system git", pytest.param("current git", marks=pytest.mark.tools)])
def any_git(request):
    """Runs a test with the machine's git, and again with one that has config hooks."""
    if request.param == "current git":
        request.getfixturevalue("tools")
