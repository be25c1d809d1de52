"""Terraform's state holds a few secrets among many harmless ids."""

import json

import pytest

from gatepost.fence.masking import Masker
from gatepost.known.agents import MASK
from tests.support.guard import guard, tool_payload
from tests.support.secrets import HEX, noise

SECRET = "plain&simple22"
HARMLESS = {
    "id": f"vpc-{noise(17, HEX)}",
    "arn": "arn:aws:rds:us-east-1:123456789012:db:shop",
    "kms_key_id": noise(32, HEX),
    "key": "Environment",
    "endpoint": "https://shop.example.com/v1",
    "username": "shopkeeper",
}
BY_PATH = [[{"type": "get_attr", "value": "data"}, {"type": "index", "value": {"value": "x", "type": "string"}}]]


def state(attributes=None, marked=(), outputs=None):
    instance = {"attributes": HARMLESS | (attributes or {}), "sensitive_attributes": marked}
    text = json.dumps({"version": 4, "outputs": outputs, "resources": [{"instances": [instance]}]}, indent=2)
    return text.replace("&", "\\u0026")


@pytest.mark.parametrize(
    "text",
    [
        state({"master_password": SECRET}),
        state({"result": SECRET, "override_special": None}),
        state({"data": {"x": SECRET}}, BY_PATH),
        state({"env": [{"name": "DB_PASSWORD", "value": SECRET}]}),
        state({"settings": json.dumps({"user": "a", "password": SECRET})}),
        state({"url": f"postgres://app:{SECRET}@db/app"}),
        state(outputs={"login": {"value": SECRET, "sensitive": True}}),
        state(outputs={"db_password": {"value": SECRET}}),
        state({"password": SECRET}).replace("\\u0026", "&")[:-20],
    ],
    ids=range(9),
)
def test_only_its_secrets_are_masked(text, tmp_path):
    (tmp_path / "terraform.tfstate").write_text(text)
    mask = Masker([str(tmp_path)]).mask
    assert mask(f"got {SECRET}") == f"got {MASK}" and "simple22" not in mask(text)
    assert all(value in mask(text) for value in HARMLESS.values())


@pytest.mark.parametrize("name", ["terraform.tfstate.backup", ".terraform/terraform.tfstate", "build/a/prod.tfstate"])
def test_a_large_or_distant_state_counts_once_a_call_reaches_it(name, tmp_path):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(state({"padding": "x" * 300_000, "password": "hunter22"}))
    line = '"password": "hunter22"'
    assert Masker([str(tmp_path)]).mask(f"./{name}:9: {line}") == f'./{name}:9: "password": "{MASK}"'
    for command in (f"jq . {name}", "grep -rh password ."):
        assert MASK in Masker([str(tmp_path)], command).mask(line)
    search = tool_payload("claude", tmp_path, "Grep", {"pattern": "password", "path": name})
    answer = guard("claude", search | {"hook_event_name": "PostToolUse", "tool_response": {"content": line}})
    assert MASK in answer.done.stdout


def test_what_terraform_prints_of_a_large_state(tmp_path):
    (tmp_path / "terraform.tfstate").write_text(state({"padding": "x" * 300_000, "password": "hunter22"}))
    assert Masker([str(tmp_path)], "terraform output -raw db").mask("hunter22") == MASK


def test_settings_that_are_kept_among_secrets_stay_readable_elsewhere(tmp_path):
    machine = f"ami-0{noise(16, HEX)}"
    files = {
        "terraform.tfstate": state({"authorization": "AWS_IAM", "data": {"x": "production"}}, BY_PATH),
        "prod.tfvars": f'ami = "{machine}"',
        "secrets/OWNERS": "platform-team",
        "secrets/smtp_from": "ops@example.com",
        "secrets/smtp": SECRET,
    }
    (tmp_path / "secrets").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    ordinary = f"production AWS_IAM {machine} platform-team ops@example.com"
    assert Masker([str(tmp_path)]).mask(f"{ordinary} {SECRET}") == f"{ordinary} {MASK}"
