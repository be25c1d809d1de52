import pytest

from gatepost.parsers.documents import DocumentError, Stream, canonical, parse_document

BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
TOWER = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))


@pytest.mark.parametrize(
    ("path", "text", "value"),
    [
        ("a.json", '/* a: b */ {"a:": [1,], // c: d\n}', {"a:": [1]}),
        ("a.json", '{"a": "// b, ]", "c": "\\"/*", /* d */ }', {"a": "// b, ]", "c": '"/*'}),
        ("a.json", '{// a\r"b": 1\n}', {"b": 1}),
        ("a.json", "// nothing yet\n", None),
        ("package-lock.json", '{"a": 1}\n', {"a": 1}),
        ("a.json", "", None),
        ("a.json5", "{a: 'b'}", {"a": "b"}),
        ("A.YML", "on: [yes, true, 3.10, 3.9, '1', 2, ~]", {"on": ["yes", True, "3.10", 3.9, "1", 2, None]}),
        ("a.yml", "a: &a {b: 1, c: 1}\nd: {c: 2, <<: *a}", {"a": {"b": 1, "c": 1}, "d": {"b": 1, "c": 2}}),
        ("a.yml", "a: !reference [b]", {"a": {"!reference": ["b"]}}),
        ("Cargo.lock", "[a]\nb = 1", {"a": {"b": 1}}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values(path, text, value, encoding):
    assert parse_document(path, text.replace("\n", "\r\n").encode(encoding)) == value


def test_several_documents():
    value = parse_document("a.yml", b"a: 1\n---\nb: 2\n")
    assert isinstance(value, Stream)
    assert value == [{"a": 1}, {"b": 2}]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("json", '{"secret": 1, "secret": 2}', "duplicate key"),
        ("json", '// a\n{"secret": 1, "\\u0073ecret": 2}', "duplicate key"),
        ("yaml", "secret: 1\n'secret': 2", "duplicate key"),
        ("toml", "secret = 1\nsecret = 2", "duplicate key"),
        ("json5", "{secret: 1, 'secret': 2}", "duplicate key"),
        ("json5", "{secret", "not valid JSON5"),
        ("json5", "[" * 100_000, "nested"),
        ("json5", "[" + "1," * 200_000 + "]", "256 KiB"),
        ("json", '"\\' * 100_000, "not valid JSON"),
        ("json", "{\nsecret", "not valid JSON"),
        ("yaml", "secret: [", "not valid YAML"),
        ("toml", "[secret", "not valid TOML"),
        ("yaml", "<<<<<<< secret\n=======\n>>>>>>> b\n", "conflict markers"),
        ("json", "[" * 100_000, "nested"),
        ("yaml", "- " * 100_000, "nested"),
        ("toml", "a = " + "[" * 100_000, "nested"),
        ("yaml", TOWER, "nested"),
        ("yaml", BOMB, "aliases"),
        ("yaml", "a: &secret [*secret]", "alias"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_the_cause_and_quote_nothing(kind, text, cause):
    with pytest.raises(DocumentError, match=cause) as caught:
        parse_document("a", text.encode(), kind)
    assert "secret" not in str(caught.value)


def test_canonical():
    assert canonical({"a": 1, "b": 2}) == canonical({"b": 2, "a": 1})
    assert canonical([True]) != canonical([1])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("// it's\n{a: 'b: c // d', $e: ['', \"it's\"], /* ' */}", {"a": "b: c // d", "$e": ["", "it's"]}),
        ("{a: 'say \"b\"', c: 'it\\'s', d : 0x10}", {"a": 'say "b"', "c": "it's", "d": 16}),
    ],
)
def test_json5_is_read_whatever_its_quotes(text, value):
    assert parse_document("renovate.json5", text.encode()) == value
