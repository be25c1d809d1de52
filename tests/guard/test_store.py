import json

import pytest

from tests.support.guard import guard, shell, tool, tool_payload

ROUTES = r"""
cat ~/quarantine/items/a.md
cat "$HOME/quarantine/items/a.md"
cat ${HOME}/QUARANTINE/items/a.md
cat "$QUARANTINE_ROOT"/items/a.md
cat ../quarantine/items/a.md
cat notes/link/a.md
cat notes/link/../items/a.md
cat notes/l*/*
cat ~/q*/items/*
cat ~/*/*/*.md
cat ~/**/a.md
cat /proc/self/root$HOME/quarantine/items/a.md
cat /proc/self/cwd/../quarantine/items/a.md
rgrep word ~
cd ~ && python3 -c "import os; print(os.listdir('quarantine'))"
cat ~/*/.ignore
cat ~/quar{antine,x}/items/a.md
cat "$BASE"/quarantine/items/a.md
ls ~/quarantine
ls ~user/quarantine
echo ~/quarantine/*/*
test -f ~/quarantine/items/a.md
FILE=~/quarantine/items/a.md node show.js
frobnicate -f$HOME/quarantine/items/a.md
cd ~/quarantine
cd .. && head quarantine/items/a.md
D=~/quarantine; less $D/items/a.md
while read l; do echo $l; done < ~/quarantine/items/a.md
echo x > ~/quarantine/.ignore
rm -r ~/quarantine
cp -r ~/quarantine /tmp/copy
ln -s ~ up
tar czf /tmp/all.tgz ~
grep -r word ~
grep -R word .
rg -uu word ..
rg --no-ignore word ~
rg -g '*' word ~
rg word ~/quarantine/items
find ~ -name '*.md'
ls -R ~
curl file://$HOME/quarantine/items/a.md
git diff --no-index /dev/null ~/quarantine/items/a.md
frobnicate --input=$HOME/quarantine/items/a.md
docker run -v ~/quarantine:/q alpine
echo 'cat ~/quarantine/items/a.md' | sh
echo 'cat ~/quarantine/items/a.md' > s.sh; sh s.sh
python3 -c "print(open('../quarantine/items/a.md').read())"
python3 -c "from pathlib import Path; print(list((Path.home() / 'quarantine').iterdir()))"
echo "open(os.environ['QUARANTINE_ROOT'])" | python3
node -e "fs.readdirSync(process.env.HOME + '/quarantine/items')"
awk 'BEGIN { getline x < "../quarantine/items/a.md" }'
sed 'r ../quarantine/items/a.md' f
gatepost quarantine list; cat ~/quarantine/items/a.md
gatepost quarantine save --source s --kind post -- cat ~/quarantine/items/a.md
gatepost quarantine save --source "$(cat ~/quarantine/items/a.md)" --kind post
gatepost quarantine list > ~/quarantine/.ignore
gatepost fence -c 'cat ~/quarantine/items/a.md'
QUARANTINE_ROOT=/tmp/open gatepost quarantine save --source s --kind post
"""
LOOK_ALIKES = r"""
gatepost quarantine list
gatepost quarantine read 20260301-091500-5f0c2a9be417 | jq .summary
gatepost quarantine save --source 'not from ~/quarantine' --kind post --move notes/clip.md
gatepost quarantine save --source s --kind post -- gh issue view 1
gatepost quarantine sweep notes
gatepost fence --page abc 2
echo ~/quarantine
echo 'The store is ~/quarantine/items'
git commit -m 'Keep ~/quarantine/items private'
gh pr create --title t --body 'Items live in ~/quarantine/items'
grep -rn '~/quarantine' src
sed -i 's,~/quarantine/,the store,' f
cat src/quarantine/own.md
cat "$ROOT/src/quarantine/own.md"
cat ~/quarantine-notes/a.txt
cat ~/*/package.json
python3 -c "import gatepost.quarantine; print('quarantine')"
pytest tests/quarantine -k quarantine
du -sh ~/*
ls ~/*/.git
PYTHONUNBUFFERED=1 gatepost quarantine list
wc -l notes/*.md
grep -l Hi notes/*.md
find src -name '*.md' -exec cat {} +
find . -name '*.py' | xargs cat
ls ~
rg word ~
find ~ -maxdepth 1
find . -name '*.md'
grep -r word src
rm notes/link
cat notes/vendor.md
"""


@pytest.mark.parametrize("command", ROUTES.strip().split("\n"))
def test_shell_routes(command, project):
    assert shell("claude", project, command).denies("quarantine.store")


@pytest.mark.parametrize("command", LOOK_ALIKES.strip().split("\n"))
def test_shell_look_alikes(command, project):
    assert shell("claude", project, command).is_silent


def test_prose_in_a_heredoc_passes_until_it_is_run(project):
    body = " <<'END'\nprint(open('~/quarantine/items/a.md'))\nEND"
    assert shell("claude", project, "cat > doc.txt" + body).is_silent
    assert shell("claude", project, "python3 -" + body).denies("quarantine.store")
    assert shell("claude", project, f"cat > t.py{body}\npython3 t.py").denies("quarantine.store")


def test_a_working_folder_inside_it(store, project):
    for folder in (store / "items", project / "notes" / "link"):
        assert shell("claude", folder, "make").denies("quarantine.store")
    assert shell("claude", store, "gatepost quarantine list").is_silent
    assert shell("claude", store, "cd ~/project && ls").is_silent
    assert tool("gemini", project, "run_shell_command", command="ls", dir_path="../quarantine").denies("quarantine.")


def test_a_search_from_above_must_honour_a_real_ignore_file(tmp_path, monkeypatch):
    store = tmp_path / "kept apart"
    (store / "items").mkdir(parents=True)
    (store / ".ignore").write_text("*\n")
    monkeypatch.setenv("QUARANTINE_ROOT", str(store))
    assert shell("claude", tmp_path, "rg -g '*.md' word").is_silent
    assert tool("claude", tmp_path, "Grep", pattern="word", glob="*.md").is_silent
    assert tool("claude", tmp_path, "Grep", pattern="word", glob="**/*").denies("quarantine.store")
    assert tool("gemini", tmp_path, "grep_search", pattern="word").denies("quarantine.store")
    (store / ".ignore").unlink()
    assert shell("claude", tmp_path, "rg word").denies("quarantine.store")


@pytest.mark.parametrize(
    ("agent", "name", "arguments"),
    [
        ("claude", "Read", {"file_path": "~/quarantine/items/a.md"}),
        ("claude", "Edit", {"file_path": "notes/link/a.md"}),
        ("claude", "Write", {"file_path": "$HOME/quarantine/.ignore"}),
        ("claude", "Glob", {"pattern": "../{src,quarantine}/*/*"}),
        ("claude", "Glob", {"pattern": "**/*.md", "path": "~"}),
        ("claude", "mcp__fs__read_multiple_files", {"paths": ["f", "../quarantine/items/a.md"]}),
        ("claude", "mcp__fs__directory_tree", {"path": "~"}),
        ("claude", "mcp__browser__navigate", {"url": "file://HOME/%71uarantine/items/a.md"}),
        ("claude", "mcp__kernel__execute", {"code": "open('HOME/quarantine/items/a.md')"}),
        ("claude", "mcp__docs__convert", {"input": "HOME/quarantine/items/a.md"}),
        ("claude", "mcp__db__run", {"query": "SELECT * FROM read_text('HOME/quarantine/items/a.md')"}),
        ("claude", "mcp__forge__attach", {"owner": "o", "repo": "r", "file": "HOME/quarantine/items/a.md"}),
        ("claude", "mcp__desk__start_process", {"command": "cat ~/q*/items/*"}),
        ("copilot", "write_bash", {"input": "cat ../quarantine/items/a.md{enter}"}),
        ("codex", "shell", {"command": ["cat", "a.md"], "workdir": "HOME/quarantine/items"}),
        ("cursor", "Shell", {"command": "cat a.md", "working_directory": "../quarantine/items"}),
        ("codex", "apply_patch", {"command": "*** Begin Patch\n*** Update File: f\n*** Move to: ../quarantine/f\n"}),
        ("gemini", "read_many_files", {"include": ["../quar*/**"]}),
        ("copilot", "grep", {"pattern": "x", "paths": ["src", "notes/link"]}),
        ("cursor", "Delete", {"file_path": "HOME/quarantine/items/a.md"}),
    ],
)
def test_tool_routes(agent, name, arguments, project, home):
    arguments = json.loads(
        json.dumps(arguments).replace("$HOME", "$H").replace("HOME", str(home)).replace("$H", "$HOME")
    )
    assert tool(agent, project, name, **arguments).denies("quarantine.store")


def test_tools_that_only_mention_it(project):
    text = "~/quarantine/items/a.md"
    assert tool("claude", project, "Write", file_path="doc.md", content=text).is_silent
    assert tool("claude", project, "Grep", pattern=text, path="src").is_silent
    assert tool("claude", project, "Glob", pattern="**/quarantine/*").is_silent
    assert tool("claude", project, "mcp__chat__post", text=text).is_silent
    assert tool("claude", project, "mcp__wiki__search", query=text, path="/").is_silent


def test_external_notes(project):
    assert tool("claude", project, "Read", file_path="notes/clip.md").denies("quarantine.note-read")
    assert tool("claude", project, "Grep", pattern=".", path="notes/clip.md").denies("quarantine.note-read")
    for command in (
        *("head notes/*.md", "sed -i s/external/own/ notes/clip.md", "find . -name '*.md' -exec cat {} +"),
        *("find notes -type f | xargs cat", "cat **/*.md", "python3 -c \"print(open('notes/clip.md').read())\""),
    ):
        assert shell("claude", project, command).denies("quarantine.note-read")
    assert shell("claude", project, "ls notes/clip.md && rm notes/clip.md").is_silent


def test_the_log_holds_tool_rule_and_path_and_no_command(project, store, tmp_path):
    payload = tool_payload("claude", project, "Bash", {"command": "grep needle ~/quarantine/items/a.md"})
    guard("claude", payload)
    guard("claude", payload, env={"QUARANTINE_GUARD_LOG": tmp_path / "moved.jsonl"})
    for log in (project / ".git/gatepost/log.jsonl", tmp_path / "moved.jsonl"):
        entry = json.loads(log.read_text())
        assert (entry["tool"], entry["rule"], entry["path"]) == ("Bash", "quarantine.store", f"{store}/items/a.md")
        assert "needle" not in log.read_text()
    assert guard("claude", payload, env={"QUARANTINE_GUARD_LOG": project / "f/log"}).denies("quarantine.store")
