import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.parsers.urls import find_urls, parse_url


@pytest.mark.parametrize(
    ("text", "host", "owner"),
    [
        ("https://Forge.TEST./Team/app", "forge.test", "team"),
        ("https://good.test@collect.invalid/a", "collect.invalid", "a"),
        ("https://good.test:x@y@collect.invalid:8443", "collect.invalid", ""),
        ("https://collect.invalid#@good.test/a", "collect.invalid", ""),
        ("https://collect.invalid?@good.test/a", "collect.invalid", ""),
        ("https://b\u00fccher.test/", "xn--bcher-kva.test", ""),
        ("https://\uff46orge\u3002test/", "forge.test", ""),
        ("https://%66orge.test/", "forge.test", ""),
        ("https://forge.test/team/%2e%2e/other/app", "forge.test", "other"),
        ("http://3405803783/", "203.0.113.7", ""),
        ("http://0xcb.0.0161.7/", "203.0.113.7", ""),
        ("http://127.1/", "127.0.0.1", ""),
        ("http://[2001:DB8::1]:80/a", "2001:db8::1", "a"),
        ("git@forge.test:team/app.git", "forge.test", "team"),
        ("forge.test:/team/app.git", "forge.test", "team"),
        ("git+ssh://git@forge.test:team/app.git#v1", "forge.test", "team"),
        ("ssh://git@forge.test:22/team/app.git", "forge.test", "team"),
        ("hg::https://forge.test/team/app", "forge.test", "team"),
    ],
)
def test_host_and_owner(text, host, owner):
    url = parse_url(text)
    assert (url.host, url.owner) == (host, owner)


@pytest.mark.parametrize("text", ["", "../lib.git", "/srv/a:b", "C:\\repo", "file:///srv/a", "file:../a", "https://"])
def test_no_host(text):
    assert parse_url(text) is None


def test_a_host_that_programs_disagree_on_is_neither():
    assert parse_url("https://a.test\\@b.test/").host not in ("a.test", "b.test")


def test_password():
    assert parse_url("https://me:x@a.test").has_password
    assert not parse_url("https://me@a.test:80").has_password


@pytest.mark.parametrize(
    ("text", "hosts"),
    [
        ('get("https://a.test"), (http://b.test).', ["a.test", "b.test"]),
        ("https://x:${{ secrets.T }}@a.test/x", ["a.test"]),
        ('https://"$USER":"$WORD"@a.test/x', ["a.test"]),
        ("${URL:-https://a.test}", ["a.test"]),
        ("https://a.test${path} https://b.test:${port}", ["a.test", "b.test"]),
        ("https://$(whoami).a.test https://{region}.b.test", ["*.a.test", "*.b.test"]),
        ("https://${host}/x https://%s/ https://api.{domain} https://...", []),
        ('"https:\\/\\/a.test\\/x"', ["a.test"]),
        ("https://a.test/?next=https://b.test", ["a.test", "b.test"]),
        ("credential.https://a.test.helper=x http.https://b.test.sslVerify", ["a.test", "b.test"]),
        ("https://a.test.helper url.https://b.test/.insteadOf", ["a.test.helper", "b.test"]),
        ("git clone git@a.test:team/app", ["a.test"]),
        ("me@a.test: hello vscode://a.b file:///a.b/c", []),
    ],
)
def test_running_text(text, hosts):
    assert [url.host for url in find_urls(text)] == hosts


@given(st.lists(st.sampled_from([*"@:/.[]%\\$*{}0x9a\u00fc\u00b2\ud800 ", "https://", "git@", "::"])).map("".join))
def test_any_text_gives_ascii_hosts_or_none(text):
    for url in filter(None, (parse_url(text), *find_urls(text))):
        assert url.host.isascii() or "\\" in url.host or "[" in text
