import pytest

from gatepost.fence.masking import Masker
from gatepost.known.agents import MASK
from tests.support.guard import shell
from tests.support.secrets import github_token, noise

POLICY = '[[tokens]]\nname = "Acme"\nprefix = "acme_"\nalphabet = "alnum"\nlength = 24\n'
TOKEN = f"acme_{noise(24)}"


def is_masked(folder, command=""):
    return Masker([str(folder)], command).mask(TOKEN) == MASK


def test_the_work_trees_policy_counts_at_once(tmp_path):
    assert not is_masked(tmp_path)
    (tmp_path / ".gatepost.toml").write_text(POLICY)
    assert is_masked(tmp_path) and is_masked(tmp_path, "cd / && ls")


@pytest.mark.parametrize("broken", [POLICY + "[", "[[tokens]]\nname = 1\n"])
def test_while_it_does_not_parse_the_last_commits_counts(broken, repo, tmp_path):
    repo.commit({".gatepost.toml": POLICY})
    repo.write({".gatepost.toml": broken})
    assert is_masked(repo.path)
    (tmp_path / ".gatepost.toml").write_text(broken)
    assert Masker([str(tmp_path)]).mask(github_token()) == MASK


@pytest.mark.parametrize("edit", ["[", "", POLICY.replace("acme_", "other_"), None])
def test_no_edit_takes_a_trusted_format_away(edit, repo, tmp_path):
    repo.commit({".gatepost.toml": POLICY})
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", str(linked))
    assert shell("claude", repo.path, "ls").is_silent
    for top in (repo.path, linked):
        (top / ".gatepost.toml").unlink()
        if edit is not None:
            (top / ".gatepost.toml").write_text(edit)
        assert is_masked(top)


def test_an_organisations_format(repo, tmp_path):
    (tmp_path / "floor.toml").write_text(POLICY)
    assert shell("claude", repo.path, "ls", env={"GATEPOST_POLICY": str(tmp_path / "floor.toml")}).is_silent
    assert is_masked(repo.path)
