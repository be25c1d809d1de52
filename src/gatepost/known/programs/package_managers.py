"""Package managers and version managers. Their files are in `known/ecosystems.py`."""

from gatepost.known.programs import effects
from gatepost.known.programs.entry import PYTHON, SCRIPTS, SOURCE_OPTIONS, Does, Entry, Interpreter, Packages
from gatepost.model.command import Wraps

_OPTIONS = f"""
    {SOURCE_OPTIONS}
    --prefix -C --dir --cwd --filter -F --workspace --directory --project --python --group --extra --omit --include
    --loglevel --cache --tag --version --features --path --root --target --only-binary --no-binary --name --file
    --with --from --spec --package --requirement --constraint --config-settings --platform --channel -tags -ldflags
"""
_NAME_A_PACKAGE = "-w --with --from --spec --git"
_NPX = "-p --package -c --call -w --workspace --prefix --registry --cache"
_UV = """
    --with -w --with-editable --with-requirements --python -p --project --directory --package --extra --group
    --only-group --no-group --env-file --from --index --index-url --default-index --extra-index-url --spec
"""
_JAVASCRIPT = """
    install i ci test t tst run run-script start build lint dev format typecheck check ls list ll outdated audit view
    info show why explain pack root bin prefix help dedupe prune rebuild query search fund doctor version update up
    upgrade remove rm uninstall un config/get config/list pkg/get pkg/set cache/verify init workspaces/list licenses
    whoami add
"""
# Yarn and pnpm run a script of the project by its bare name.
_BARE_SCRIPTS = """
    . *:* test* build* lint* e2e clean compile coverage fmt generate preview watch tsc jest vitest eslint prettier
    type-check check* format* typecheck* dev* start* gen* codegen docs storybook serve prepare validate verify bench
"""
# And the project's tools too, which are judged as themselves.
_BARE_TOOLS = {
    tool: Wraps(stands_for=tool)
    for tool in ("tsx", "playwright", "biome", "prisma", "turbo", "nx", "vite", "next", "astro", "drizzle-kit", "knip")
}
_PYTHON_PROJECTS = """
    install sync lock build check show list graph env export version update remove test fmt lint verify
"""
_VERSION_MANAGERS = """
    run r tasks task ls list current which where version doctor install exec x test* lint* fmt* build*
"""
_NPM_DOES = [
    Does(effects.PRINTS_CREDENTIAL, "token", "config get *_auth*|*AuthToken|*_password"),
    Does(effects.COMMITS_PAST_HOOKS, "version --no-commit-hooks"),
    Does(effects.DESTROYS_REMOTE_WORK, "unpublish|deprecate", dry_run="npm unpublish --dry-run"),
    Does(effects.PUBLISHES, "owner|dist-tag add|rm|remove"),
]
_NPM_PUBLISH = Does(effects.PUBLISHES, "publish", dry_run="npm publish --dry-run")
_NPM_LEADING = "--prefix -C -w --workspace --cwd --filter --loglevel --registry"
_PROJECT_LEADING = "--directory --project -C --config -Z --color"
_PIP = "install list show freeze check inspect index debug wheel cache/dir|info|list config/list"
_RELEASING = "version release publish"
_RUNS_IN_PROJECT = {"run": Wraps("-C -e")}
_ADDS = Packages("add self/add global/install")

ENTRIES = [
    Entry(
        "npm",
        leading=_NPM_LEADING,
        valued=_OPTIONS + " -w",
        valued_in={"exec x": "-p"},
        wraps={"exec x": Wraps(_NPX, code_options="-c --call")},
        everyday=_JAVASCRIPT,
        does=[*_NPM_DOES, _NPM_PUBLISH],
        packages=Packages(
            "install|i|in|ins|inst|insta|instal|isnt|isntall|add|install-test|it|link|create|init",
            runs="exec x",
            prefers_local=True,
        ),
        tasks=SCRIPTS,
        task_file="package.json",
        commits=_RELEASING,
        plain_in_prose=True,
    ),
    Entry(
        "yarn",
        leading=_NPM_LEADING,
        valued=_OPTIONS,
        wraps={"exec": Wraps(), "dlx": Wraps(_NPX), **_BARE_TOOLS},
        everyday=_JAVASCRIPT + _BARE_SCRIPTS,
        does=[*_NPM_DOES, Does(effects.PUBLISHES, "publish", "npm publish")],
        packages=Packages("add|create global/add workspace/*/add", runs="dlx"),
        tasks=SCRIPTS,
        task_file="package.json",
        commits=_RELEASING,
        plain_in_prose=True,
    ),
    Entry(
        "pnpm",
        leading="-C --dir -F --filter --loglevel --registry",
        valued=_OPTIONS,
        wraps={"exec": Wraps(), "dlx": Wraps(_NPX), **_BARE_TOOLS},
        everyday=_JAVASCRIPT + _BARE_SCRIPTS,
        does=[*_NPM_DOES, _NPM_PUBLISH],
        packages=Packages("add|a|install|i|create", runs="dlx"),
        tasks=SCRIPTS,
        task_file="package.json",
        commits=_RELEASING,
        plain_in_prose=True,
    ),
    Entry(
        "bun",
        leading=_NPM_LEADING,
        valued=_OPTIONS,
        wraps={"x": Wraps(_NPX)},
        everyday=_JAVASCRIPT + " pm/ls *:*",
        does=[_NPM_PUBLISH],
        packages=Packages("add|a|install|i|create", runs="x", prefers_local=True),
        interpreter=Interpreter(code="-e --eval -p --print", valued="-r --require --import --loader"),
        tasks=SCRIPTS,
        task_file="package.json",
        plain_in_prose=True,
    ),
    Entry(
        "deno",
        valued=_OPTIONS,
        everyday="test fmt lint check task bench doc info coverage compile cache install",
        does=[Does(effects.PUBLISHES, "publish")],
        packages=Packages("add|install"),
        interpreter=Interpreter(),
        plain_in_prose=True,
    ),
    Entry(
        "pip",
        valued=_OPTIONS + " -r -c -i -f -t -p",
        everyday=_PIP,
        outputs="-t --target --root -d -w",
        packages=Packages("install|download|wheel", own_parts="pip setuptools wheel"),
        plain_in_prose=True,
    ),
    Entry(
        "pipx",
        valued=_OPTIONS,
        wraps={"run": Wraps(_UV)},
        everyday=_PIP,
        packages=Packages("install|inject", runs="run", ecosystem=PYTHON, named_by=_NAME_A_PACKAGE),
        plain_in_prose=True,
    ),
    Entry(
        "uv",
        leading=_PROJECT_LEADING,
        valued=_OPTIONS + " -r -c -i -f -t -p -w",
        wraps={"run": Wraps(_UV)},
        everyday="""
            sync lock build tree venv export version init remove format python/list|find|pin|dir
            pip/install|list|show|freeze|check|compile|sync|tree cache/dir tool/list
        """,
        does=[Does(effects.PUBLISHES, "publish", dry_run="uv publish --dry-run")],
        outputs="--target",
        packages=Packages("add pip|tool/install", runs="tool", ecosystem=PYTHON, named_by=_NAME_A_PACKAGE),
        plain_in_prose=True,
    ),
    Entry(
        "poetry",
        leading=_PROJECT_LEADING,
        valued=_OPTIONS,
        wraps=_RUNS_IN_PROJECT,
        everyday=_PYTHON_PROJECTS,
        does=[Does(effects.PUBLISHES, "publish", dry_run="poetry publish --dry-run")],
        prints_setup="env/activate",
        packages=_ADDS,
        plain_in_prose=True,
    ),
    Entry(
        "pdm rye",
        valued=_OPTIONS,
        wraps=_RUNS_IN_PROJECT,
        everyday=_PYTHON_PROJECTS,
        does=[Does(effects.PUBLISHES, "publish")],
        prints_setup="venv/activate",
        packages=_ADDS,
        plain_in_prose=True,
    ),
    Entry(
        "pipenv",
        valued=_OPTIONS + " -r",
        wraps=_RUNS_IN_PROJECT,
        everyday=_PYTHON_PROJECTS,
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry("hatch", wraps=_RUNS_IN_PROJECT, everyday=_PYTHON_PROJECTS, does=[Does(effects.PUBLISHES, "publish")]),
    Entry(
        "pixi",
        valued=_OPTIONS,
        wraps=_RUNS_IN_PROJECT,
        everyday=_PYTHON_PROJECTS,
        prints_setup="shell-hook",
        packages=_ADDS,
        plain_in_prose=True,
    ),
    Entry(
        "conda mamba micromamba",
        valued=_OPTIONS + " -n -c -p -f",
        wraps={"run": Wraps("-n --name -p --prefix --cwd")},
        everyday="list info activate deactivate search env/list|export",
        prints_setup="shell.* shell/hook",
        does=[Does(effects.RUNS_LATER, "init")],
        packages=Packages("install|create"),
        plain_in_prose=True,
    ),
    Entry(
        "go",
        leading=_PROJECT_LEADING,
        valued=_OPTIONS,
        wraps={
            "tool": Wraps(),
            "test run build vet install": Wraps(runs_operands=False, code_options="-exec -toolexec -vettool"),
        },
        everyday="""
            build test vet run fmt fix generate list doc env version mod work clean tool install get help
        """,
        packages=Packages("get|install"),
    ),
    Entry(
        "cargo",
        leading=_PROJECT_LEADING,
        valued=_OPTIONS + " -p",
        everyday="""
            build b check c test t run r bench clippy fmt doc clean tree metadata fetch update fix nextest audit deny
            expand package vendor version search info init new remove rm generate-lockfile llvm-cov tarpaulin miri
            xtask insta install machete udeps outdated hack mutants semver-checks watch rustc rustdoc sort shear
            locate-project pkgid verify-project bloat msrv tauri/dev|build|info leptos/build|watch|test
            make fuzz flamegraph zigbuild sqlx/prepare dist/plan|build hakari public-api
        """,
        does=[
            Does(effects.DESTROYS_REMOTE_WORK, "yank", "owner -r|--remove"),
            Does(effects.PUBLISHES, "publish", dry_run="cargo publish --dry-run"),
        ],
        outputs="--root",
        packages=Packages("add|install|binstall", named_by=_NAME_A_PACKAGE),
        commits=_RELEASING,
        plain_in_prose=True,
    ),
    Entry("rustup", wraps={"run": Wraps(own_operands=1)}, everyday="show which check toolchain|target|component/list"),
    Entry(
        "bundle",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday=". install check list show info outdated lock update config/get|list audit",
        packages=_ADDS,
    ),
    Entry(
        "gem",
        valued=_OPTIONS + " -v",
        everyday="list build info which contents env search",
        does=[Does(effects.DESTROYS_REMOTE_WORK, "yank"), Does(effects.PUBLISHES, "push")],
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry(
        "composer",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday="""
            install update validate show outdated audit dump-autoload dumpautoload run run-script test lint check why
            remove test:* lint:* analyse analyze phpstan format cs-fix cs-check licenses
        """,
        packages=Packages("require|req|create-project global/require"),
        tasks=SCRIPTS,
        plain_in_prose=True,
    ),
    Entry(
        "dotnet",
        valued=_OPTIONS,
        everyday="""
            build test run restore clean format list pack publish new sln watch tool/restore|list|run msbuild vstest
            csharpier build-server workload/list nuget/list ef/migrations/list|add|script
        """,
        everyday_with="--list-sdks --list-runtimes",
        does=[Does(effects.PUBLISHES, "nuget push"), Does(effects.PRINTS_CREDENTIAL, "user-secrets list")],
        packages=Packages("add/package add/*/package package/add tool|new/install"),
        plain_in_prose=True,
    ),
    Entry("pod", everyday="install outdated lib/lint", does=[Does(effects.PUBLISHES, "trunk push")]),
    Entry(
        "dart flutter",
        valued=_OPTIONS,
        everyday="""
            test analyze format build run compile doctor fix clean devices gen-l10n pub/get|outdated|deps|upgrade|run
        """,
        does=[Does(effects.PUBLISHES, "pub publish", dry_run="dart pub publish --dry-run")],
        packages=Packages("pub/add pub/global/activate"),
        plain_in_prose=True,
    ),
    Entry(
        "mix",
        valued=_OPTIONS,
        everyday="""
            test compile format credo dialyzer docs deps deps.get deps.compile deps.tree phx.server phx.routes
            ecto.migrate ecto.create ecto.migrations ecto.gen.* phx.gen.* phx.digest ash.codegen ash.migrate assets.*
            coveralls* sobelow xref help run precommit hex.outdated hex.info deps.audit
            ecto.setup ash.setup deps.unlock deps.clean hex.audit
        """,
        does=[
            Does(effects.PUBLISHES, "hex.publish", dry_run="mix hex.publish --dry-run"),
            Does(effects.DESTROYS_DATA, "ecto.drop|ecto.reset|ash.reset|ash.tear_down", "ecto.rollback --all"),
        ],
        packages=Packages("archive.install|escript.install"),
    ),
    Entry(
        "cabal",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday="build test run bench haddock clean",
        does=[Does(effects.PUBLISHES, "upload")],
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry(
        "stack",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday="build test run bench haddock clean",
        does=[Does(effects.PUBLISHES, "upload")],
        packages=Packages("install"),
    ),
    Entry(
        "mise",
        valued=_OPTIONS,
        wraps={"exec x": Wraps(after_dashes=True, code_options="-c")},
        everyday=_VERSION_MANAGERS,
        prints_setup="activate env",
        packages=Packages("use|install"),
        tasks=SCRIPTS,
        plain_in_prose=True,
    ),
    Entry(
        "asdf",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday=_VERSION_MANAGERS,
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry(
        "pyenv rbenv nodenv goenv jenv plenv phpenv",
        wraps={"exec": Wraps()},
        everyday="versions version which ls list current use local shell prefix root rehash",
        prints_setup="init virtualenv-init",
    ),
    Entry("nvm volta sdk rvm tfenv", everyday="versions version which ls ls-remote list current use local"),
    Entry("fnm", everyday="ls list current use", prints_setup="env"),
    Entry(
        "brew",
        valued=_OPTIONS,
        everyday="list ls info search outdated doctor deps config leaves uses services/list",
        prints_setup="shellenv",
        packages=Packages("install|reinstall|tap"),
        plain_in_prose=True,
    ),
    Entry(
        "apt", valued=_OPTIONS, everyday="list search show policy", packages=Packages("install"), plain_in_prose=True
    ),
    Entry("apt-cache", everyday="list search show policy"),
    Entry(
        "npx",
        valued=_OPTIONS + " -p",
        wraps={".": Wraps(_NPX, code_options="-c --call")},
        tells_version=True,
        packages=Packages(runs=".", prefers_local=True),
        plain_in_prose=True,
    ),
    Entry(
        "uvx",
        valued=_OPTIONS + " -w",
        wraps={".": Wraps(_UV)},
        tells_version=True,
        packages=Packages(runs=".", ecosystem=PYTHON, named_by=_NAME_A_PACKAGE),
        plain_in_prose=True,
    ),
    Entry(
        "opam",
        valued=_OPTIONS,
        wraps={"exec": Wraps()},
        everyday="list show",
        prints_setup="env",
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry(
        "cpanm vcpkg apt-get dnf yum zypper flatpak choco winget",
        valued=_OPTIONS,
        packages=Packages("install"),
        plain_in_prose=True,
    ),
    Entry("luarocks", valued=_OPTIONS, prints_setup="path", packages=Packages("install"), plain_in_prose=True),
    Entry("snap port", valued=_OPTIONS, packages=Packages("install")),
    Entry("apk", valued=_OPTIONS, packages=Packages("add"), plain_in_prose=True),
    Entry(
        "bunx",
        valued=_OPTIONS,
        wraps={".": Wraps(_NPX)},
        packages=Packages(runs=".", prefers_local=True),
        plain_in_prose=True,
    ),
    Entry("pnpx", valued=_OPTIONS, wraps={".": Wraps(_NPX)}, packages=Packages(runs="."), plain_in_prose=True),
    Entry("corepack", wraps={".": Wraps()}),
]
