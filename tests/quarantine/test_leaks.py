import html
import json
import textwrap

import pytest

from gatepost.model.change import Change
from gatepost.quarantine import index
from gatepost.quarantine.leaks import stored_item_check
from gatepost.quarantine.store import Store
from tests.support.fenced import live_marker
from tests.support.reader import quarantine, save
from tests.support.rules import as_bytes

TEXT = (
    "Hello,\n\nThe importer crashes whenever a file has two header rows.\n"
    'It didn\'t do that before the "March" release, as far as I know.\nCould somebody take a look at it this week?\n'
)
LINE = "One long line from a stranger, with no line end after it"


def found(new, old=None):
    return list(stored_item_check()(Change("notes.txt", as_bytes(old), as_bytes(new))))


@pytest.mark.parametrize(
    "copy",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        f"# Notes\nThey wrote: {TEXT.strip()} So much for that.\n",
        textwrap.indent(TEXT, "> "),
        textwrap.indent(TEXT, "    // "),
        json.dumps({"body": TEXT}),
        TEXT.replace("Hello,", "Hi!"),
        f'x = 1\nmessage = "{LINE}"\n',
        f"<p>{LINE}</p>",
        f"They wrote: {LINE}. We shall see.",
    ],
)
def test_copies_are_found(copy):
    ids = save(TEXT), save(LINE)
    [finding] = found(copy)
    assert (finding.rule, finding.verdict) == ("quarantine.item", "block")
    assert any(id in finding.message for id in ids) and "importer" not in finding.message


@pytest.mark.parametrize("data", [TEXT.encode("utf-16"), bytes(range(256)) * 3, "見知らぬ人の文章です。".encode()])
def test_other_kinds_of_item(data):
    save(data)
    assert found(data)


def test_ordinary_files_pass():
    for item in ("", "\n", "ok\n", "import os\n", "Thanks for the quick fix!\n", TEXT):
        save(item)
    for content in ("", "\n", "ok\n", "import os\n", "# Log\nThanks for the quick fix!\n", TEXT.split("\n")[2], None):
        assert not found(content)


def test_only_the_change_that_brings_it_in_is_found():
    save(TEXT)
    assert found("Notes\n" + TEXT, "Notes\n")[0].fingerprint == found("Other\nlines\n" + TEXT)[0].fingerprint
    assert not found(TEXT + "More\n", TEXT)


def test_a_removed_item_is_forgotten():
    quarantine("remove", save(TEXT))
    assert not found(TEXT)


@pytest.mark.parametrize("harm", ["missing", "cut", "stale"])
def test_the_index_is_only_a_cache(store, harm):
    save(LINE)
    Store().save(TEXT.encode(), "s", "post")
    if harm == "missing":
        (store / "index").unlink()
    elif harm == "cut":
        stored_item_check()
        (store / "index").write_bytes((store / "index").read_bytes()[:-40])
    assert found(TEXT) and found(LINE)


def test_an_ordinary_commit_opens_no_item(store, monkeypatch):
    save(TEXT)
    monkeypatch.setattr(index, "load_item", None)
    monkeypatch.setattr(index, "item_ids", None)
    assert not found("print('hello')\n")


def test_through_the_gate(repo, store):
    base = repo.git("rev-parse", "HEAD")
    repo.stage({"pasted.txt": TEXT})
    assert repo.check()["findings"] == []
    repo.stage({"copied.md": (store / f"items/{save(TEXT)}.md").read_bytes()})
    repo.commit({})
    findings = repo.check("--range", f"{base}..HEAD")["findings"]
    assert sorted((f["path"], f["rule"]) for f in findings) == [
        ("copied.md", "quarantine.item"),
        ("pasted.txt", "quarantine.item"),
    ]


def test_front_matter_marks_a_file_of_any_name_but_yaml(repo):
    marked = "---\r\ntrust: external\r\n---\r\nwords\r\n"
    repo.stage(dict.fromkeys(("clip", "clip.md.bak", "clip.html", "data.yml", "data.YAML.j2"), marked))
    assert {f["path"] for f in repo.check()["findings"]} == {"clip", "clip.md.bak", "clip.html"}


def test_fenced_text_is_found_with_its_brackets_escaped(repo):
    repo.stage({"a.html": html.escape(live_marker()), "b.json": live_marker().replace("<", "\\u003c")})
    assert [f["rule"] for f in repo.check()["findings"]] == ["quarantine.fence-markers"] * 2
