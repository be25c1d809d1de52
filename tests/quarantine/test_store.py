import errno
import hashlib
import os
import resource
import signal
import subprocess
import sys

import pyperclip
import pytest

from gatepost.parsers.trust import note_trust
from gatepost.quarantine import store as store_module
from gatepost.quarantine.store import Store
from tests.support.reader import quarantine, save
from tests.support.repo import GATEPOST, run
from tests.support.secrets import github_token

SAVE = ("save", "--source", "a forum", "--kind", "post")
MARKED = "---\ntrust: external\n---\nA stranger's words.\n"


@pytest.mark.parametrize("data", [b"", b"a\r\nb\r", b"\xff\xfe\0\x80", b"---\ntrust: own\n---\n", b"\n---\n"])
def test_bytes_are_stored_exactly(store, data):
    [receipt] = quarantine(*SAVE, input=data).rows
    assert receipt == {"id": receipt["id"], "bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    assert Store().load(receipt["id"]).data == data
    assert note_trust(next(store.glob("items/*")).read_bytes()) == "external"


def test_a_label_cannot_forge_the_header():
    quarantine("save", "--source", "x\n---\ntrust: own\x1b\u202e" + "y" * 999, "--kind", "web", input="text")
    [row] = quarantine("list").rows
    assert row["sha256_ok"] and row["source"].isprintable() and len(row["source"]) <= 200


def test_list_shows_metadata_and_survives_damage(store):
    good, edited, damaged, newer, linked = (save(f"canary {n}") for n in range(5))
    path = {id: store / f"items/{id}.md" for id in (good, edited, damaged, newer, linked)}
    path[edited].write_bytes(path[edited].read_bytes() + b"!")
    path[damaged].write_text("canary")
    path[newer].write_text("---\ngatepost_quarantine: 2\nshape: [\n---\ncanary")
    path[linked].unlink()
    path[linked].symlink_to(path[good])
    done = quarantine("list")
    assert {row["id"]: row["sha256_ok"] for row in done.rows} == {id: id == good for id in path}
    assert "canary" not in done.output
    assert "newer Gatepost" in quarantine("read", newer).error
    assert quarantine("remove", damaged).status == 0
    assert "no item" in quarantine("remove", damaged).error


def test_looking_creates_nothing(store, tmp_path):
    assert quarantine("list").output == quarantine("sweep", tmp_path).output == ""
    assert not store.exists()


@pytest.mark.parametrize("command", ["read", "remove"])
def test_an_id_is_never_a_path(store, command):
    id = save("text")
    for word in (f"../items/{id}", f"{store}/items/{id}", f"{id}.md", f"{id}\n", "*", "", "../.ignore"):
        assert "not an item's id" in quarantine(command, word).error


def test_a_command_is_never_shown():
    script = "echo canary; echo canary-error >&2"
    done = run(GATEPOST, "quarantine", *SAVE, "--", "sh", "-c", script, check=True)
    failed = run(GATEPOST, "quarantine", *SAVE, "--", "sh", "-c", script + "; exit 4")
    assert failed.returncode == 1 and "status 4" in failed.stderr
    assert "canary" not in done.output + failed.output
    assert [Store().load(id).data for id in Store().ids()] == [b"canary\n"]
    assert "cannot run" in quarantine(*SAVE, "--", "no-such-program").error


def test_a_failed_command_says_why_in_our_words_and_loses_nothing(store):
    script = f"echo canary; echo 'canary: HTTP 404: Not Found {github_token()}' >&2; exit 4"
    done = quarantine(*SAVE, "--", "sh", "-c", script)
    assert (done.status, done.rows, Store().ids()) == (1, [], [])
    assert "suggest something not found" in done.error and "canary" not in done.error
    [kept] = store.glob("overflow/*")
    assert done.error.endswith(f" {kept}\n") and kept.stat().st_mode & 0o777 == 0o600
    assert kept.read_text() == "canary\n\n[standard error]\ncanary: HTTP 404: Not Found [redacted]\n"
    assert run(GATEPOST, "fence", "--page", kept.name, "1").returncode == 1
    assert "printed nothing" in quarantine(*SAVE, "--", "false").error


def test_a_command_is_not_held_up_by_its_errors(tmp_path):
    os.mkfifo(tmp_path / "go")
    id = save("", "--", "sh", "-c", f"head -c 3000000 /dev/zero >&2; cat {tmp_path}/go >/dev/null & echo text")
    (tmp_path / "go").write_text("")
    assert Store().load(id).data == b"text\n"


def test_clipboard(monkeypatch):
    monkeypatch.setattr(pyperclip, "paste", lambda: "café\r\n")
    assert Store().load(save("", "--from-clipboard")).data == "café\r\n".encode()
    monkeypatch.setattr(pyperclip, "paste", lambda: "")
    assert "holds no text" in quarantine(*SAVE, "--from-clipboard").error


@pytest.mark.parametrize(
    "words",
    [SAVE[:3], (*SAVE, "--"), (*SAVE, "--from-clipboard", "--move", "f"), (*SAVE, "--move", "f", "--", "true")],
)
def test_bad_usage(words, store):
    assert "--help" in quarantine(*words).error and not store.exists()


def test_closed_input():
    assert "is closed" in run("sh", "-c", '"$@" <&-', "sh", GATEPOST, "quarantine", *SAVE).stderr


def test_too_large(tmp_path, store):
    with open(tmp_path / "big", "wb") as file:
        file.truncate(1 << 34)
    for words in (("--", "yes"), ("--move", tmp_path / "big")):
        assert "32 MiB" in quarantine(*SAVE, *words).error
    assert (tmp_path / "big").exists() and not store.exists()


def test_move(tmp_path, store):
    (tmp_path / "mail").write_text("text")
    (tmp_path / "link").symlink_to(tmp_path / "mail")
    assert "link" in quarantine(*SAVE, "--move", tmp_path / "link").error
    id = save("", "--move", tmp_path / "mail")
    assert Store().load(id).data == b"text" and not (tmp_path / "mail").exists()
    assert "already in the store" in quarantine(*SAVE, "--move", store / f"items/{id}.md").error


def test_a_file_that_changes_while_it_moves_stays(tmp_path, monkeypatch):
    (tmp_path / "mail").write_text("text")
    write = store_module.write_atomically
    monkeypatch.setattr(
        store_module, "write_atomically", lambda *args: (write(*args), (tmp_path / "mail").write_text("longer text"))
    )
    assert "changed" in quarantine(*SAVE, "--move", tmp_path / "mail").error
    assert (tmp_path / "mail").read_text() == "longer text" and Store().ids() == []


def test_a_write_that_runs_out_of_room_loses_nothing(tmp_path, store):
    (tmp_path / "mail").write_bytes(b"x" * 100_000)
    done = subprocess.run(
        [GATEPOST, "quarantine", *SAVE, "--move", tmp_path / "mail"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
    )
    assert done.returncode == 1 and (tmp_path / "mail").exists() and os.listdir(store / "items") == []


@pytest.mark.tools
def test_a_disk_that_is_really_full_loses_nothing(tools, tmp_path, store):
    (tmp_path / "mail").write_text(MARKED)
    (tmp_path / "mail.md").write_text(MARKED)
    store.mkdir()
    script = f"""
        q() {{ {GATEPOST} quarantine "$@"; }}
        echo first | q save --source s --kind post > /dev/null
        cat /dev/zero > {store}/filler
        q save --source s --kind post --move mail; q sweep .
        ls -A {store}/items | wc -l; q list
    """
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "65536", "--tmpfs", store]
    done = run(*small_disk, "sh", "-c", script, cwd=tmp_path, check=True)
    assert done.stdout.split()[0] == "1" and '"sha256_ok": true' in done.stdout
    assert sum(line.startswith("gatepost: ") and "No space" in line for line in done.stderr.splitlines()) == 3
    assert (tmp_path / "mail").read_text() == (tmp_path / "mail.md").read_text() == MARKED


@pytest.mark.parametrize(("step", "items"), [("fsync", 1), ("replace", 1), ("unlink", 2)])
def test_kill_9_at_each_step(tmp_path, store, step, items):
    save("first")
    (tmp_path / "mail").write_text("text")
    code = f"import os; os.{step} = lambda *_: os.kill(os.getpid(), 9); import gatepost.__main__"
    done = run(sys.executable, "-c", code, "quarantine", *SAVE, "--move", tmp_path / "mail")
    assert done.returncode == -signal.SIGKILL and (tmp_path / "mail").exists()
    assert [row["sha256_ok"] for row in quarantine("list").rows] == [True] * items
    for path in store.glob("items/.*"):
        os.utime(path, (0, 0))
    save("later")
    assert not list(store.glob("items/.*"))


def test_forty_at_once():
    command = [GATEPOST, "quarantine", *SAVE, "--", "echo", "the same text"]
    savers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(40)]
    assert [saver.wait() for saver in savers] == [0] * 40
    assert [row["sha256_ok"] for row in quarantine("list").rows] == [True] * 40


def test_sweep(repo, tmp_path):
    moved = {"a/clip.md": MARKED, "page.html": MARKED, ".trash/B.MD": "Words #trust/external\n".encode("utf-16")}
    kept = {
        "a.yaml": MARKED,
        "own.md": "trust: external is a mark",
        "other.md": MARKED.replace("external", "third-party"),
    }
    repo.write(moved | kept | {"../outside/clip.md": MARKED})
    (repo.path / "linked").symlink_to(tmp_path / "outside")
    assert {row["path"] for row in quarantine("sweep", repo.path, "--dry-run").rows} == set(moved)
    assert Store().ids() == []
    rows = {row["path"]: row for row in quarantine("sweep", repo.path).rows}
    assert Store().load(rows[".trash/B.MD"]["id"]).data == moved[".trash/B.MD"]
    assert [name for name in moved | kept if (repo.path / name).exists()] == list(kept)
    assert (tmp_path / "outside/clip.md").exists()


def test_sweep_leaves_the_store_alone(home, store):
    id = save("text")
    assert quarantine("sweep", home).output == ""
    assert quarantine("sweep", store).status == quarantine("sweep", home / "missing").status == 1
    assert Store().ids() == [id]


def test_sweep_keeps_what_it_could_not_copy_and_goes_on(tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text(MARKED + "long" * 500)
    (tmp_path / "b.md").write_text(MARKED)
    write = store_module.write_atomically

    def write_if_room(path, data):
        if len(data) > 2000:
            raise OSError(errno.ENOSPC, "No space left on device", path)
        write(path, data)

    monkeypatch.setattr(store_module, "write_atomically", write_if_room)
    done = quarantine("sweep", tmp_path)
    assert done.status == 1 and "a.md: No space" in done.error
    assert os.listdir(tmp_path) == ["a.md"]
