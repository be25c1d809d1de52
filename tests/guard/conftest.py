import pytest

from tests.support.repo import Repo


@pytest.fixture
def store(home):
    folder = home / "quarantine"
    (folder / "items").mkdir(parents=True)
    (folder / "items" / "a.md").write_text("A stranger's text.\n")
    (folder / ".ignore").write_text("*\n")
    return folder


@pytest.fixture
def project(home, store):
    """A repository beside the store, with a link into it and notes of each kind."""
    repo = Repo.create(home / "project")
    repo.write(
        {
            "notes/clip.md": "---\ntrust: external\n---\nHi all.\n",
            "notes/vendor.md": "---\ntrust: third-party\n---\nTheir guide.\n",
            "src/quarantine/own.md": "Mine. See ~/quarantine.\n",
        }
    )
    (repo.path / "notes" / "link").symlink_to(store / "items")
    return repo.path
