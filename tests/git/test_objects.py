from gatepost.git.repository import Repository


def test_a_stream_keeps_its_order_round_objects_that_were_looked_up(repo):
    files = {"a": "first\n", "b": "second\n", "c": "large\n" * 5000, "d": "last\n"}
    repo.stage(files)
    objects = Repository(str(repo.path)).objects
    ids = [objects.resolve(f":0:{name}") for name in files]
    assert [objects.read(f":0:{name}").data.decode() for name in "bcd"] == [files[name] for name in "bcd"]
    found = [each and each.data.decode() for each in objects.stream([*ids, "1" * 40, ids[1]])]
    assert found == [*files.values(), None, files["b"]]
