import pytest

from gatepost.parsers.trust import note_trust

MARKED = [
    "---\ntrust: external\n---\nText",
    "\n--- \ntitle: x\n'Trust' :  \"External\"  # clipped\n...\n",
    "---\ntitle: Re: broken: YAML\ntrust: 'external' # clipped\n---\n",
    "---\ntrust: own\ntrust: external\n---\n",
    "---\ntrust:\n  - external\n---\n",
    "---\ntrust: >\n  external\n---\n",
    "---\n{trust: external}\n---\n",
    "---\ntrust: external\n\nnever closed",
    "---\ntags: [web, trust/external]\n---\n",
    "---\ntags: web trust/external\n---\n",
    "---\ntitle: a: b\ntags:\n- web\n- '#trust/external'\n---\n",
    '+++\ntrust = "external"\n+++\n',
    "title:: x\ntrust:: external\n\n- block",
    "#trust/external",
    "```\ncode\n```\nText #trust/external/web.",
    "---\ntrust: third-party\n---\n#trust/external",
]


@pytest.mark.parametrize("note", MARKED)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_external(note, encoding, ending):
    assert note_trust(note.replace("\n", ending).encode(encoding)) == "external"


@pytest.mark.parametrize(
    "note", ["---\ntrust: third-party\n---\n", "---\ntrust: Third party\n---", "#trust/third-party"]
)
def test_third_party(note):
    assert note_trust(note.encode()) == "third-party"


@pytest.mark.parametrize(
    "note",
    [
        "",
        "trust: external",
        "# Marks\n\n---\ntrust: external\n---\n",
        "---\ntitle: x\n---\ntrust: external\n",
        "---\ntrust: externally-reviewed\n---\n",
        "---\ndistrust: external\n---\n",
        "---\n# trust: external\ntrust: own\n---\n",
        "---\nabout: |\n  trust: external\n---\n",
        "---\ntitle: a: b\nnetwork:\n  trust: external\n---\n",
        "---\ntitle: The trust/external tag\ntags: [trust/external-audit]\n---\n",
        "Tag it `#trust/external`, or ``see #trust/external``.",
        "````md\n```\n#trust/external\n```\n````",
        "Example:\n\n    #trust/external",
        "https://example.com/#trust/external and [link](#trust/external)",
    ],
)
def test_look_alikes(note):
    assert note_trust(note.encode()) is None
