from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.reply import SHELL, find_blocks

PROSE = st.lists(st.sampled_from(["Run `ls`.", "", "# Title", "- item", "> quote", "<details>", "[a]: b", "---"]))
# What stands before a block's first line, and before its others.
CONTAINERS = st.sampled_from([("", ""), ("> ", "> "), ("1. ", "   "), ("> - ", ">   ")])


@given(
    PROSE,
    CONTAINERS,
    st.sampled_from(["```", "~~~", "`````"]),
    st.sampled_from(["", "sh", "Bash title=a", "console", "text"]),
    st.sampled_from(["", "$ ", "(venv) me@box:~/app$ "]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_command_is_found_at_its_line(prose, container, fence, label, prompt, newline):
    first, other = container
    lines = [*prose, "", first + fence + label, f"{other}{prompt}ls", f"{other}{prompt}marker", other + fence]
    found = [
        block.line + offset
        for block in find_blocks(newline.join(lines))
        for offset, text in enumerate(block.text.split("\n"))
        if block.kind == SHELL and text == "marker"
    ]
    assert found == [len(lines) - 1]


@given(st.lists(st.sampled_from(["```", "sh", "md", "console", "\n", "\n", "$ ", "> ", "'", "\\", "    ", "a", "<<"])))
def test_every_block_lies_within_the_answer(pieces):
    text = "".join(pieces)
    for block in find_blocks(text):
        assert 1 <= block.line <= block.line + block.text.rstrip("\n").count("\n") <= text.count("\n") + 1


def test_a_long_heredoc_after_a_prompt_is_all_typed():
    (block,) = find_blocks("```console\n$ sh <<E\n" + "ls\n" * 2000 + "marker\nE\n```")
    assert block.text.split("\n")[2001] == "marker"
