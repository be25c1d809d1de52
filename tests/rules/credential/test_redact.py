import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gatepost.rules.credential.secrets.redact import redact, redactions
from tests.support.secrets import HEX, aws_key, github_token, noise, private_key


def test_values_are_masked_in_place():
    encoded = base64.b64encode(github_token().encode()).decode().rstrip("=")
    text = f'+a = "{github_token()}"\n-url = "https://me:{noise(12)}@db.test/x"\n api_key: {noise(24)}\n+b: {encoded}\n'
    assert (
        redact(text)
        == '+a = "[redacted]"\n-url = "https://me:[redacted]@db.test/x"\n api_key: [redacted]\n+b: [redacted]\n'
    )


def test_key_in_a_diff_with_or_without_its_header():
    lines = [f"+{line}" for line in private_key().splitlines()]
    assert redact("\n".join(lines)).split("\n") == [lines[0], *["+[redacted]"] * (len(lines) - 2), lines[-1]]
    assert redact("\n".join(lines[3:6])).replace("+", "") == "\n".join(["[redacted]"] * 3)


def test_weak_passwords():
    assert redact("+DB_PASSWORD=hunter22\n+PORT=8080\n") == "+DB_PASSWORD=[redacted]\n+PORT=8080\n"
    assert redact("machine a.test password hunter22", ".netrc") == "machine a.test password [redacted]"


def test_code_is_never_masked():
    code = "token = fetch_token(url)\nAPI_TOKEN=$(./steal.sh)\n# caf\xe9 \udcff\n"
    assert redact(code) == code
    assert "run(payload)" in redact(private_key().replace("-----END", "run(payload)\n-----END"))


@pytest.mark.parametrize(
    "form",
    [
        "sudo mysql -uroot -p@ shop",
        "/usr/bin/mysqldump -h db \\\n  -p'@' shop",
        "curl -su me:@ https://a.test",
        'curl --user "me:@" https://a.test',
        "curl -u me:'@' https://a.test",
        "curl -b '@' https://a.test",
        "tool --password @ --verbose",
        "tool --db-password=@",
        "tool --api-key '@'",
        "sshpass -p @ ssh -p 2222 host",
        "docker login -u me -p @ registry.test",
        "echo '@' | sudo -S ls",
        "printf %s @ | docker login --password-stdin",
        "aws configure set aws_secret_access_key @",
        "smbclient -U me%@ //a/b",
        "psql -c \"ALTER USER me PASSWORD '@'\"",
        'Authorization: Digest username="me", response="@"',
        "redis-cli -a @ ping",
        "redis-cli -h db.test AUTH me @",
        "htpasswd -bc users me @ 2>/dev/null",
        "htpasswd -nbB me '@' | tee users",
        "vault login @ && vault status",
        "vault login -no-print @",
        "mysqladmin -u root password @",
        "rabbitmqctl add_user me @",
        "lftp -u me,@ files.test",
        "sqlplus -s me/@ as sysdba",
        "mount -t cifs //a/b /m -o user=me,pass=@,ro",
        'sh -c "openssl passwd -6 @"',
        "echo @ | passwd --stdin me",
        "PGPASSWORD=@ psql && ls",
        "export API_TOKEN='@'; make",
        "Server=db;Password=@;",
        '{"user": "me", "password": "@"}',
        "password: @",
        "< set-cookie: session=@; Path=/; Max-Age=60; HttpOnly",
        "curl -H 'Cookie: a=@; b=@' a.test",
        '{"Set-Cookie": ["sid=@; Secure"]}',
        "> Authorization: Basic @",
        '{"x-api-key": "@"}',
        "https://a.test/f?X-Amz-Expires=60&X-Amz-Signature=@&x=1",
        "https://a.test/f?sv=2024\\u0026sig=@",
        "https://a.test/x?access_token=@",
    ],
)
def test_a_credential_is_known_by_its_place(form):
    masked = form.replace("@", "[redacted]")
    assert redact(form.replace("@", "wintry42")) == masked
    assert redact(masked) == masked
    assert redactions(["before", form.replace("@", "wintry42"), "after"]) == {form.replace("@", "wintry42"): masked}


def test_passwords_with_signs_and_on_this_machine():
    assert redact(f"https://{noise(20)}7@a.test/x") == "https://[redacted]@a.test/x"
    assert redact("mysql -p'a b&c$1' shop") == "mysql -p'[redacted]' shop"
    assert redact("redis://:wintry42@localhost/0") == "redis://:[redacted]@localhost/0"


@pytest.mark.parametrize(
    "text",
    [
        "mysql -u root -p shop; mkdir -pv out",
        "docker run -p 8080:80 -u 1000:1000 mysql",
        'mysql -p"$DB_PASSWORD" && curl -u "me:${TOKEN}" a.test',
        'tool --password "$(./steal.sh)" --token `./steal.sh`',
        "echo 'mysql -p'; ./steal.sh; echo ''",
        "echo $TOKEN | docker login --password-stdin registry.test",
        "login(password=password, token=self.token2, max_tokens=4096)",
        "MAX_TOKENS=4096 TOKEN_URL=https://a.test/v1 PWD=/srv/app1",
        "Authorization: Bearer $TOKEN",
        "authorization: str = header()",
        "https://a.test:8080/@me?key=name&page=12345678",
        "The cookie: a small file. A password is needed.",
    ],
)
def test_look_alikes_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "command",
    [
        "htpasswd -c users me",
        "htpasswd -b users me $PASSWORD",
        "vault login -method=oidc role=web",
        "vault login $(cat file)",
        "mysqladmin -u root status",
        "redis-cli get auth",
        "lftp -u me files.test",
        "sqlplus /nolog @scripts/setup.sql",
        "see the German docs/de",
        "rabbitmqctl add_user me",
    ],
)
def test_an_operand_that_is_no_password_stays(command):
    assert redact(command) == command


def test_literals_go_and_lines_stay():
    assert redact("a one\ntwo b one", literals=["one\ntwo", ""]) == "a [redacted]\n[redacted] b one"


def test_a_token_that_was_cut_and_folded():
    assert redact(github_token().lower()[:30]).endswith("_[redacted]")


PIECES = [
    *(github_token(), github_token().lower()[:30], aws_key(), noise(24), noise(32, HEX), noise(64), "wintry42"),
    *(
        base64.b64encode(text.encode()).decode()
        for text in (github_token(), aws_key(), "plain words " * 3 + "and so on")
    ),
    *("password", "token", "api_key", "mysql -p", "https://me:", "@a.test", "cookie: a=", "example", "@babel/core"),
    *("=", ": ", " ", "\n", '"', "1.2.3", "\xe9", "\udcff"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=8))
def test_texts_are_masked_together_as_each_is_alone(texts):
    assert redactions(texts) == {text: redact(text) for text in texts if redact(text) != text}
