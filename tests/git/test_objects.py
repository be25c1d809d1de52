from gatepost.git.repository import Repository


def test_a_stream_keeps_its_order_round_objects_that_were_looked_up(repo):
    files = {"a": "first\n", "b": "second\n", "c": "large\n" * 5000, "d": "last\n"}
    repo.stage(files)
    objects = Repository(str(repo.path)).objects
    ids = [objects.resolve(f":0:{name}") for name in files]
    assert [objects.read(f":0:{name}").data.decode() for name in "bcd"] == [files[name] for name in "bcd"]
    found = [each and each.data.decode() for each in objects.stream([*ids, "1" * 40, ids[1]])]
    assert found == [*files.values(), None, files["b"]]


def test_a_name_with_a_nul_is_missing_and_shifts_no_later_answer(repo):
    repo.stage({"a": "first\n", "b": "second\n"})
    objects = Repository(str(repo.path)).objects
    for name in (":0:\0/a", ":0:a\0contents :0:a"):
        assert objects.read(name) is None
        assert objects.resolve(name) is None
    assert objects.read(":0:b").data == b"second\n"
