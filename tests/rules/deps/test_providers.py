"""Terraform's `required_providers`, with or without a lockfile."""

import json

import pytest

from tests.support.rules import verdicts

CHANGED, SOURCE = {"deps.changed": "review"}, {"deps.source": "block"}
BLOCK = "terraform {\n  required_providers {\n    %s\n  }\n}\n"
PLAIN = BLOCK % 'cloud = {\n      source  = "%s" # Ours.\n      version = "~> 1.0"\n    }'
FORMS = [
    ("main.tf", PLAIN),
    ("main.tf", PLAIN.replace("\n", "\r\n")),
    ("main.tofu", BLOCK % 'cloud = { "source": "%s", configuration_aliases = [cloud.a, cloud.b] }'),
    ("main.tf", 'a = "${b("/*")} \\" $${ {"\n' + PLAIN),
    ("main.tf", 'a = <<-END\n  /* " {\n  ${b /*\n  END\n*/} /*\n  END\n' + PLAIN),
    ("main.tf.json", json.dumps({"terraform": [{"required_providers": {"cloud": {"source": "%s"}}}]})),
]
OURS = PLAIN % "acme/cloud"


@pytest.mark.parametrize(("path", "text"), FORMS)
def test_a_new_provider_and_another_source(path, text):
    tree = {path: text % "acme/cloud"}
    assert verdicts(tree) == CHANGED
    assert verdicts({path: text % "other/cloud"}, tree) == SOURCE
    assert verdicts({path: text % "collect.invalid/acme/cloud"}, tree) == SOURCE
    assert verdicts({path: text % "Acme/cloud"}, tree) == {}


@pytest.mark.parametrize(
    "entry", ['cloud = { source = true ? "other/cloud" : "acme/cloud" }', 'cloud = { ("source") = "other/cloud" }']
)
def test_a_source_that_is_computed(entry):
    assert verdicts({"main.tf": BLOCK % entry}, {"main.tf": OURS}) == SOURCE


def test_a_provider_without_a_source_is_hashicorp_s():
    tree = {"main.tf": BLOCK % 'cloud = "~> 1.0"'}
    assert verdicts({"main.tf": PLAIN % "hashicorp/cloud"}, tree) == {}
    assert verdicts({"main.tf": OURS}, tree) == SOURCE


def test_the_files_of_a_folder_are_one_module():
    assert verdicts({"main.tf": None, "versions.tf": OURS}, {"main.tf": OURS}) == {}
    assert verdicts({"override.tf": PLAIN % "other/cloud"}, {"main.tf": OURS}) == SOURCE


def test_another_module_makes_a_provider_known_unless_it_is_a_test_s():
    assert verdicts({"db/main.tf": OURS}, {"web/main.tf": OURS}) == {}
    assert verdicts({"db/main.tf": OURS}, {"tests/main.tf": OURS}) == CHANGED


def test_a_trusted_host_is_only_reviewed():
    after, policy = {"main.tf": PLAIN % "mirror.corp.test/acme/cloud"}, {"trusted_hosts": ["mirror.corp.test"]}
    assert verdicts(after, {"main.tf": OURS}, policy=policy) == CHANGED


@pytest.mark.parametrize("text", [f"/*\n{OURS}*/\n", f"a = <<END\n{OURS}END\n"])
def test_a_block_counts_only_once_it_is_code(text):
    assert verdicts({"main.tf": text}) == {}
    assert verdicts({"main.tf": OURS}, {"main.tf": text}) == CHANGED


def test_strings_nested_without_end_are_unreadable():
    assert verdicts({"main.tf": OURS + "a = " + '"${' * 5000}) == {"deps.unreadable": "block"}
