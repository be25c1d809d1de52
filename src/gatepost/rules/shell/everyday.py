"""The everyday reading, building and testing of the main ecosystems. `risks` is asked first."""

from __future__ import annotations

from gatepost.model.command import SOME_NAME, make_word
from gatepost.parsers.shell.wrappers import program_of
from gatepost.rules.shell.file_programs import FILE_PROGRAMS
from gatepost.rules.shell.patterns import fits, subcommand_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatepost.model.command import Command

# Familiar with any arguments.
TOOLS = """
    make gmake just task ninja cmake ctest meson bazel bazelisk buck2 scons mage rake xcodebuild autoreconf autoconf
    automake pkg-config cc c++ gcc g++ clang clang++ ld ar as strip ranlib nvcc gfortran clang-format clang-tidy
    cppcheck gcov lcov gcovr pytest py.test unittest doctest tox nox coverage ruff black isort flake8 pylint mypy
    pyright ty basedpyright pyflakes pycodestyle pydocstyle bandit yapf autopep8 vulture codespell lint-imports
    sphinx-build venv virtualenv build compileall py_compile json.tool timeit cprofile pydoc site sysconfig platform
    http.server uvicorn gunicorn pip-compile pip-audit cython tsc tsserver vue-tsc eslint prettier biome oxlint
    stylelint jest vitest mocha ava tap karma c8 nyc cypress vite webpack rollup esbuild parcel swc babel tsup turbo
    nx next nuxt astro svelte-kit svelte-check ng react-scripts storybook tailwindcss postcss sass knip depcheck madge
    typedoc nodemon concurrently gofmt goimports gofumpt golangci-lint staticcheck govulncheck gotestsum golint gopls
    mockgen stringer cover vet pprof rustc rustfmt rustdoc cargo-nextest mvn mvnw gradle gradlew ant sbt javac kotlinc
    scalac ktlint scalafmt javap lein rspec rubocop standardrb minitest cucumber brakeman phpunit pest phpstan psalm
    phpcs phpcbf php-cs-fixer pint msbuild swiftc swiftlint swiftformat ghc hlint dune ocamlfind elixirc erlc rebar3
    luacheck busted stylua protoc shellcheck shfmt bats yamllint markdownlint markdownlint-cli2 actionlint hadolint
    zizmor vale typos taplo tflint tfsec checkov sqlfluff kustomize hugo jekyll mdbook doxygen pandoc dot latexmk
    pdflatex hyperfine xmllint ctags envsubst time
"""
_JAVASCRIPT = """
    install i ci test t tst run run-script start build lint dev format typecheck check ls list ll outdated audit view
    info show why explain pack root bin prefix help dedupe prune rebuild query search fund doctor version update up
    upgrade remove rm uninstall un config/get config/list pkg/get pkg/set cache/verify init workspaces/list licenses
"""
_CONTAINERS = """
    ps images logs inspect version info build top stats port diff history events image/ls image/inspect image/build
    container/ls container/inspect container/logs network/ls network/inspect volume/ls volume/inspect buildx/build
    buildx/ls context/ls system/df compose/ps compose/logs compose/build compose/config compose/up compose/down
    compose/ls compose/stop compose/start compose/restart compose/version compose/run compose/exec compose/pull
"""
_TERRAFORM = "plan validate fmt init show version providers graph test get state/list workspace/list workspace/show"
_CLUSTER = """
    get describe logs top explain version diff api-resources cluster-info kustomize config/current-context
    config/get-contexts rollout/status rollout/history auth/can-i
"""
_FORGE = """
    pr|mr/view|list|diff|checks|status|create|comment|note|edit|update|checkout|ready|review|reopen|close|update-branch
    issue/view|list|status|create|comment|note|edit|update|close|reopen|develop
    run/view|list|watch|download|rerun|cancel repo/view|list release/view|list|download workflow/view|list
    label|cache|gist|ruleset|project|variable|secret/list|view ci|pipeline/view|list|status|trace|lint|get auth/status
    api search status browse version help config/get|list
"""

# Familiar with these subcommands. `a/b` is two words, `.` is none, and `a|b` is either.
SUBCOMMANDS = {
    "git": """
        . status diff log show add commit push pull fetch branch checkout switch restore stash merge rebase tag reset
        revert cherry-pick cherry blame annotate grep rm mv init clone remote config worktree submodule bisect reflog
        describe shortlog rev-parse rev-list ls-files ls-tree ls-remote cat-file merge-base merge-tree show-ref
        show-branch for-each-ref symbolic-ref name-rev diff-tree diff-index diff-files range-diff format-patch apply
        am archive clean check-ignore check-attr check-ref-format check-mailmap count-objects fsck gc verify-commit
        verify-tag verify-pack hash-object write-tree whatchanged notes sparse-checkout var version help patch-id
        interpret-trailers stripspace rerere lfs/ls-files|status|pull|fetch|track|env|version|checkout
    """,
    **dict.fromkeys(("gh", "glab"), _FORGE),
    "npm": _JAVASCRIPT,
    # These run a script of the project by its bare name.
    **dict.fromkeys(
        ("yarn", "pnpm"),
        ". "
        + _JAVASCRIPT
        + """
            *:* test* build* lint* e2e clean compile coverage fmt generate preview watch tsc jest vitest eslint
            prettier type-check
        """,
    ),
    "bun": _JAVASCRIPT + " pm/ls *:*",
    "deno": "test fmt lint check task bench doc info coverage compile cache install",
    "playwright": "test show-report",
    "prisma": "generate validate format migrate/status|dev|diff",
    **dict.fromkeys(
        ("pip", "pipx"), "install list show freeze check inspect index debug wheel cache/dir|info|list config/list"
    ),
    "uv": """
        sync lock build tree venv export version init remove format python/list|find|pin
        pip/install|list|show|freeze|check|compile|sync|tree cache/dir tool/list
    """,
    **dict.fromkeys(
        ("poetry", "pdm", "pipenv", "hatch", "rye", "pixi"),
        "install sync lock build check show list graph env export version update remove test fmt lint verify",
    ),
    **dict.fromkeys(("conda", "mamba", "micromamba"), "list info activate deactivate search env/list|export"),
    **dict.fromkeys(("django-admin", "flask"), "test check run runserver routes makemigrations showmigrations"),
    "alembic": "current history heads check revision",
    "mkdocs": "build serve",
    "twine": "check",
    "maturin": "build develop",
    **dict.fromkeys(
        ("pre-commit", "prek", "lefthook"),
        "run install install-hooks validate-config validate-manifest validate sample-config version list",
    ),
    "go": "build test vet run fmt fix generate list doc env version mod work clean tool install get help",
    "cargo": """
        build b check c test t run r bench clippy fmt doc clean tree metadata fetch update fix nextest audit deny
        expand package vendor version search info init new remove rm generate-lockfile llvm-cov tarpaulin miri xtask
        insta install
    """,
    "rustup": "show which check toolchain|target|component/list",
    "bundle": ". install check list show info outdated lock update config/get|list audit",
    "gem": "list build info which contents env search",
    "rails": """
        test test:* routes server s generate g about zeitwerk:check db:migrate db:migrate:status db:prepare
        db:test:prepare assets:*
    """,
    "composer": """
        install update validate show outdated audit dump-autoload dumpautoload run run-script test lint check why
        remove
    """,
    "dotnet": "build test run restore clean format list pack publish new sln watch tool/restore|list",
    "swift": "build test run format package/resolve|describe|clean|update|show-dependencies",
    "pod": "install outdated lib/lint",
    **dict.fromkeys(
        ("dart", "flutter"), "test analyze format build run compile doctor fix clean pub/get|outdated|deps|upgrade"
    ),
    "mix": """
        test compile format credo dialyzer docs deps deps.get deps.compile deps.tree phx.server phx.routes
        ecto.migrate
    """,
    **dict.fromkeys(("cabal", "stack"), "build test run bench haddock clean"),
    "zig": "build test fmt run version",
    "buf": "lint build format generate breaking",
    "nix": "build fmt flake/check|show|metadata",
    **dict.fromkeys(
        ("mise", "asdf"),
        "run r tasks task ls list current which where version doctor install exec x test* lint* fmt* build*",
    ),
    **dict.fromkeys(("pyenv", "rbenv", "nvm", "fnm"), "versions version which ls list current use local"),
    "brew": "list ls info search outdated doctor deps config",
    **dict.fromkeys(("apt", "apt-cache"), "list search show policy"),
    **dict.fromkeys(("docker", "podman", "nerdctl"), _CONTAINERS),
    "docker-compose": "ps logs build config up down ls stop start restart version run exec pull",
    **dict.fromkeys(("terraform", "tofu", "terragrunt"), _TERRAFORM),
    **dict.fromkeys(("kubectl", "oc"), _CLUSTER),
    "helm": "lint template list ls status history show version search dependency diff package",
    "pulumi": "preview version",
    "cdk": "synth diff ls list",
    "goreleaser": "check build",
    "systemctl": "status show cat is-active is-enabled list-*",
    "launchctl": "list print",
    "gatepost": "approve check screen explain log doctor fence try help completion quarantine/save|read|list|settings",
}
# Familiar with one of these options, whatever else is given.
_HARMLESS_WITH = {"crontab": ("-l",), "kill": ("-0", "-l"), "ansible-playbook": ("--syntax-check", "--list-tasks")}
_ASKS_ABOUT_ITSELF = (["--version"], ["--help"], ["-version"], ["-V"], ["-v"], ["version"], ["--info"], ["--prefix"])
_RUNTIMES = """
    python pypy node ruby perl php java lua bash sh zsh rscript julia npx uvx curl wget openssl aws gcloud az psql
    sqlite3
"""


def is_tool(name: str) -> bool:
    return name in TOOLS.split()


def _is_own_job(word: str) -> bool:
    """`%1` or `$!`."""
    return word.startswith("%") or word == SOME_NAME


def is_everyday(command: Command) -> bool:
    program = program_of(command)
    if program in FILE_PROGRAMS or is_tool(program):
        return True
    arguments = command.own_arguments
    if arguments in _ASKS_ABOUT_ITSELF and (program in SUBCOMMANDS or program in _RUNTIMES.split()):
        return True
    if program == "kill" and arguments and _is_own_job(arguments[-1]):
        return all(map(_is_own_job, arguments[arguments[0].startswith("-") :]))
    if program in _HARMLESS_WITH:
        return any(word in _HARMLESS_WITH[program] for word in arguments)
    if program not in SUBCOMMANDS:
        return False
    words = subcommand_words(command) or [make_word(".")]
    entries = (entry.split("/") for entry in SUBCOMMANDS[program].split())
    return arguments[1:] == ["--help"] or any(len(words) >= len(e) and all(map(fits, e, words)) for e in entries)
