"""What commands and variables mean in a CI job."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A command, a step or a matrix value with one of these words checks something.
CHECK_WORDS = _words(
    "test tests pytest unittest doctest nextest ctest jest vitest mocha rspec phpunit playwright cypress tox nox e2e"
    " lint linter eslint pylint flake8 ruff clippy rubocop shellcheck actionlint zizmor vet staticcheck golangci"
    " check checks typecheck mypy pyright tsc fmt format prettier black verify validate audit scan bandit semgrep trivy"
    " gitleaks gatepost codeql govulncheck coverage fuzz sha256sum shasum diff typing"
)
# An option with one of these makes a check pass more easily, and one with the others makes it stricter.
SOFTENING_OPTIONS = (
    *("exit-zero", "exit-code=0", "collect-only", "passwithnotests", "ignore", "skip", "exclude", "deselect"),
    *("dry-run", "no-run", "no-verify", "no-error", "no-fail-on", "soft-fail", "if-present", "disable", "allow-fail"),
    *("--help", "--version", "--list", "--fix", "--write"),
)
STRICT_OPTIONS = (
    "check",
    "strict",
    "deny",
    "error",
    "warnings",
    "fail-under",
    "frozen",
    "locked",
    "hashes",
    "exit-code",
)
# No check is lost with these.
HOUSEKEEPING = _words(
    "echo printf cd pushd popd pwd ls cat mkdir cp mv rm ln touch chmod export env printenv which sleep date tar unzip"
    " sudo tee head tail df du free uname apt apt-get brew choco dnf yum apk rustup corepack xcode-select"
    " source . true : nproc whoami id dirname basename mktemp cut tr sort break continue local read shift"
)
INSTALLING_WORDS = _words("install i ci sync add update upgrade venv get deps.get restore fetch download --version -V")
# They print what they are given, perhaps in another form.
PASSES_TEXT_ON = _words(
    "echo printf cat tee base64 base32 xxd od hexdump rev tr sed awk cut head tail sort uniq grep fold jq yq gzip xz"
    " bzip2 tar zip cp mv envsubst iconv printenv env set export xargs basename openssl"
)
# They run nothing of what is in the working folder.
RUNS_NO_PROJECT_CODE = (
    HOUSEKEEPING
    | PASSES_TEXT_ON
    | _words("git gh glab curl wget diff cmp find wc test [ [[ exit false read local rg stat dirname mktemp sha256sum")
) - {"source", "."}
LISTS_VARIABLES = _words("env printenv set export declare")
LOOKS_UP_A_NAME = _words("dig nslookup host ping")
# Their `login` takes a registry's host.
LOGS_IN_TO_REGISTRY = _words("docker podman nerdctl buildah skopeo helm oras crane regctl cosign")
LOGIN_OPTIONS = "-u --username --user -p --password --pass --authfile --cert-dir --ca-file --cert-file --key-file"
RUNS_CONTAINERS = _words("docker podman nerdctl docker-compose podman-compose")
# The options of a container's `run` that take a value, besides those that the shell screen reads.
CONTAINER_RUN_OPTIONS = (
    "--entrypoint --name -w --workdir -u --user -p --publish -l --label -h --hostname -m --memory --cpus --platform"
    " --pull --add-host --dns --tmpfs --shm-size --gpus --cap-drop --pids-limit --ulimit --group-add --volumes-from"
)
# Their output is their input in another form, and a password is no part of it.
ENCRYPTS = _words("gpg gpg2 age openssl")
ENCRYPTION_OPTIONS = (
    "-o --output -r -R --recipient --passphrase --passphrase-fd --passphrase-file -u --cipher-algo --pinentry-mode"
    " --homedir --trust-model"
)
PUBLISHING_COMMAND = (
    r"\b(?:publish|deploy|semantic-release|goreleaser|twine upload|(?:git|docker|podman|gem|helm|nuget) push"
    r"|gh (?:release|pr|issue|api)|glab|release-cli|kubectl|terraform apply)\b"
)
# Publishers that must spell out even their default registry: the command, and the name that the registry's domain has.
NAMES_DEFAULT_REGISTRY = {r"(?i)(?:\S*/)?(?:dotnet |mono (?:\S*/)?)?nuget(?:\.exe)? (?:push|setapikey) ": "nuget"}
# The first builds into a folder, and the others upload nothing.
ONLY_LOOKS_LIKE_PUBLISHING = (
    r"\bdotnet publish\b|\b(?:npm|pnpm|cargo|deno|jsr|pub) publish(?= [^\n;&|#]*--dry-run(?![\w=-]))"
)
# Whole commands that fit out a hosted runner from the sources that it has.
RUNNER_CHORES = (
    r"rustup (?:show|update|default|set|install|override set|(?:toolchain|target|component) (?:add|install|list))"
    r"(?: [\w.,=-]+)*",
    r"(?:apt|apt-get)(?: -[qy]+)* (?:update|clean)(?: -[qy]+)*",
    r"xcode-select (?:-s|--switch) /Applications/Xcode[\w.-]*\.app(?:/Contents/Developer)?/?",
    r"git config(?: --(?:global|system|add))+"
    r" (?:safe\.directory|core\.(?:autocrlf|eol|longpaths|symlinks)|user\.(?:name|email)) .+",
    r"corepack enable(?: pnpm| yarn)?",
)
# A task that a program's test or check task does too.
BUILDING_WORDS = _words("build compile package assemble")
# A processor or a system, or a target made of them. As a matrix value, it picks where the same work is done.
PLATFORM = (
    r"(?i)(?:x86(?:_64)?|x64|i[3-6]86|amd64|aarch64|arm(?:64|v\d\w?)?|riscv64(?:gc)?|s390x|(?:ppc|powerpc)64(?:le)?|wasm32"
    r"|linux|darwin|macos|windows|freebsd)(?:[-/](?:unknown|pc|apple|linux|darwin|windows|freebsd|wasi(?:p\d)?|msvc"
    r"|(?:gnu|musl)(?:eabi(?:hf)?)?|amd64|arm64|x64))*|py(?:py)?\d[\d.]*t?"
)
# They change only how output looks.
COSMETIC_VARIABLES = _words(
    "FORCE_COLOR NO_COLOR CLICOLOR CLICOLOR_FORCE PY_COLORS CARGO_TERM_COLOR COLUMNS TERM TZ LANG LC_ALL RUST_BACKTRACE"
    " PYTHONUNBUFFERED PYTHONUTF8 PYTHONDONTWRITEBYTECODE PIP_DISABLE_PIP_VERSION_CHECK CARGO_INCREMENTAL"
    " DEBIAN_FRONTEND DO_NOT_TRACK GIT_DEPTH"
)
# A variable with one of these words may turn a check off, or change where code comes from.
WEIGHTY_VARIABLE_WORDS = _words(
    "skip skipped ignore disable disabled exclude excluded allow insecure unsecure verify proxy registry index mirror"
    " url host image repo repository goproxy gosumdb gonosumdb goinsecure goflags husky lefthook trace debug"
)
