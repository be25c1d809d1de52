"""Tools that build, test, lint and release."""

from gatepost.known.password_options import SPACED
from gatepost.known.programs import effects
from gatepost.known.programs.entry import ANY, DATABASE, MAKE_TARGETS, TARGETS, Does, Entry
from gatepost.model.command import Wraps

_EMPTIES_RAILS_DATABASE = "db:drop*|db:reset|db:purge*|db:schema:load|db:truncate_all|db:migrate:reset|db:seed:replant"

ENTRIES = [
    Entry(
        "make gmake",
        leading="-C -f --directory --file",
        everyday=ANY,
        does=[Does(effects.REDEFINES_NAME, "--eval")],
        tasks=MAKE_TARGETS,
        task_file="Makefile",
        takes_variables=True,
        takes_code=True,
    ),
    Entry("just", leading="-C -f --directory --file", everyday=ANY, tasks=MAKE_TARGETS, task_file="justfile"),
    Entry("task", leading="-C -f --directory --file", everyday=ANY, tasks=MAKE_TARGETS, task_file="Taskfile.yml"),
    Entry(
        """
            ninja ctest meson bazel bazelisk buck2 scons mage xcodebuild autoreconf autoconf automake pkg-config cc c++
            gcc g++ clang clang++ ld ar as strip ranlib nvcc gfortran clang-format clang-tidy cppcheck gcov lcov gcovr
            pytest py.test unittest doctest nox coverage ruff flake8 pylint mypy ty basedpyright pyflakes pycodestyle
            pydocstyle bandit vulture codespell lint-imports sphinx-build venv virtualenv build compileall py_compile
            json.tool timeit cprofile pydoc site sysconfig platform http.server uvicorn gunicorn pip-compile pip-audit
            cython gofmt goimports gofumpt golangci-lint staticcheck govulncheck gotestsum golint gopls mockgen stringer
            cover vet pprof rustc rustdoc cargo-nextest ant kotlinc scalac ktlint scalafmt javap lein rspec rubocop
            standardrb minitest cucumber brakeman phpunit pest phpstan psalm phpcs phpcbf php-cs-fixer pint msbuild
            swiftc swiftlint swiftformat ghc hlint dune ocamlfind elixirc erlc rebar3 luacheck busted protoc shellcheck
            shfmt bats yamllint actionlint hadolint zizmor vale typos taplo tflint tfsec checkov sqlfluff kustomize hugo
            jekyll mdbook doxygen pandoc dot latexmk pdflatex hyperfine xmllint ctags envsubst pyrefly pytype pyupgrade
            autoflake docformatter deptry interrogate radon pdoc mutmut behave hypercorn daphne nbqa jupytext
            pyinstaller revive errcheck golines gosec ginkgo mockery moq sqlc templ swag wire air benchstat deadcode
            bacon cbindgen bindgen trunk wasm-opt detekt google-java-format checkstyle pmd spotbugs mill scala-cli
            clj-kondo cljfmt srb steep reek yard erb_lint erblint rector phpmd behat paratest infection csharpier
            fantomas reportgenerator xcpretty xcbeautify xcodegen swift-format periphery ormolu fourmolu ocamlformat
            gleam elm-format elm-test nixfmt alejandra statix bear iwyu lldb-server llvm-cov llvm-profdata genhtml
            addr2line c++filt flex bison yacc buildifier gazelle ansible-lint cfn-lint kubeconform kube-linter conftest
            terraform-docs semgrep gitleaks lychee mdformat rumdl yamlfmt editorconfig-checker typst tectonic
            asciidoctor plantuml zola ffprobe identify pdftotext pdfinfo
        """,
        everyday=ANY,
    ),
    Entry(
        """
            tsc tsserver vue-tsc eslint prettier biome oxlint stylelint jest vitest mocha ava tap karma c8 nyc cypress
            vite webpack rollup esbuild parcel swc babel tsup next nuxt astro svelte-kit svelte-check ng react-scripts
            storybook tailwindcss postcss sass knip depcheck madge typedoc concurrently markdownlint markdownlint-cli2
            tsgo oxfmt dprint rome standard xo ultracite rspack rsbuild rolldown tsdown unbuild webpack-cli jasmine
            karma-cli uvu tsd attw publint size-limit api-extractor graphql-codegen orval openapi-typescript nuxi remix
            react-router gatsby docusaurus vitepress eleventy nest commitlint cspell jscpd sort-package-json tsc-alias
            lessc svgo spectral redocly mmdc pyright lint-staged syncpack ts-prune type-coverage depcruise html-validate
            htmlhint
        """,
        everyday=ANY,
        in_node_modules=True,
    ),
    Entry(
        "cmake",
        wraps={
            "-E": Wraps(
                renames={
                    "copy": "cp",
                    "copy_if_different": "cp",
                    "remove": "rm",
                    "rename": "mv",
                    "make_directory": "mkdir",
                }
            )
        },
        everyday=ANY,
        outputs="-B",
    ),
    Entry(
        "rake",
        everyday=ANY,
        does=[
            Does(effects.DESTROYS_DATA, _EMPTIES_RAILS_DATABASE),
            Does(effects.PUBLISHES, "release"),
        ],
        tasks=MAKE_TARGETS,
    ),
    Entry("tox", wraps={"exec": Wraps(after_dashes=True)}, everyday=ANY),
    Entry("black isort yapf autopep8 rustfmt stylua", everyday=ANY, rewrites=True),
    Entry("turbo nx", everyday=ANY, tasks=TARGETS, in_node_modules=True),
    Entry("sbt", everyday=ANY, tasks=TARGETS),
    Entry("gradle gradlew", everyday=ANY, does=[Does(effects.DESTROYS_DATA, "*flywayClean|*dropAll")], tasks=TARGETS),
    Entry(
        "nodemon", wraps={".": Wraps(runs_operands=False, code_options="-x --exec")}, everyday=ANY, in_node_modules=True
    ),
    Entry(
        "mvn mvnw",
        everyday=ANY,
        does=[Does(effects.PUBLISHES, "release:*"), Does(effects.DESTROYS_DATA, "flyway:clean|liquibase:dropAll")],
        tasks=TARGETS,
    ),
    Entry("javac", everyday=ANY, outputs="-d"),
    Entry("time", wraps={".": Wraps("-o --output -f --format")}, everyday=ANY),
    Entry("playwright", everyday="test show-report show-trace install merge-reports", in_node_modules=True),
    Entry(
        "expo react-native",
        everyday="start run:* run-* export prebuild lint doctor config bundle",
        in_node_modules=True,
    ),
    Entry("tauri", everyday="dev build info", in_node_modules=True),
    Entry("forge", everyday="build test fmt coverage snapshot clean inspect"),
    Entry("hardhat", everyday="compile test coverage clean", in_node_modules=True),
    Entry("elm", everyday="make"),
    Entry("tuist", everyday="generate build test"),
    Entry("jupyter", everyday="nbconvert kernelspec/list"),
    Entry(
        "drizzle-kit",
        everyday="generate check",
        does=[Does(effects.CHANGES_INFRASTRUCTURE, "push")],
        in_node_modules=True,
    ),
    Entry("dbt", everyday="compile parse test ls list debug deps docs/generate"),
    Entry(
        "django-admin django flask",
        everyday="test check run runserver routes makemigrations showmigrations",
        destroys="flush|reset-db",
    ),
    Entry("alembic", everyday="current history heads check revision show branches", destroys="downgrade"),
    Entry("mkdocs", everyday="build serve", does=[Does(effects.PUBLISHES, "gh-deploy")]),
    Entry(
        "twine",
        everyday="check",
        does=[Does(effects.PUBLISHES, "upload", dry_run="twine check")],
        passwords={"-p": SPACED},
        plain_in_prose=True,
    ),
    Entry(
        "maturin",
        everyday="build develop",
        does=[Does(effects.PUBLISHES, "publish"), Does(effects.PUBLISHES, "upload", dry_run="twine check")],
    ),
    Entry(
        "rails gitlab-rails",
        family=DATABASE,
        everyday="""
            test test:* routes server s generate g about zeitwerk:check db:migrate db:migrate:status db:prepare
            db:test:prepare db:create db:version db:schema:dump assets:* stats notes
        """,
        does=[
            Does(effects.DESTROYS_DATA, _EMPTIES_RAILS_DATABASE),
            Does(effects.PRINTS_CREDENTIAL, "credentials:show|credentials:fetch"),
        ],
        plain_in_prose=True,
    ),
    Entry("swift", everyday="build test run format package/resolve|describe|clean|update|show-dependencies"),
    Entry("zig", everyday="build test fmt run version"),
    Entry("buf", everyday="lint build format generate breaking", does=[Does(effects.PUBLISHES, "push")]),
    Entry("nix", everyday="build fmt eval flake/check|show|metadata|lock|update"),
    Entry(
        "goreleaser",
        everyday="check build",
        does=[Does(effects.PUBLISHES, "release", unless="--snapshot", dry_run="goreleaser release --snapshot")],
    ),
    Entry(
        "lerna",
        everyday="run list ls changed",
        does=[Does(effects.PUBLISHES, "publish")],
        commits="version release publish",
    ),
    Entry(
        "changeset jsr flit vsce wasm-pack",
        everyday="status add build test package ls",
        does=[Does(effects.PUBLISHES, "publish")],
    ),
    Entry("nuget", does=[Does(effects.PUBLISHES, "push")]),
    Entry("semantic-release np gh-pages", does=[Does(effects.PUBLISHES)]),
    Entry("release-it", does=[Does(effects.PUBLISHES)], commits=ANY),
    Entry("vim ex nvim vi", valued="-c --cmd -u", rewrites=True, takes_code=True),
    Entry("nano ed emacs", rewrites=True, takes_code=True),
    Entry("gdb lldb expect screen r m4", takes_code=True),
    Entry(
        "tmux",
        everyday="ls list-sessions list-windows list-panes has-session capture-pane info list-keys show show-opt*",
        takes_code=True,
    ),
    Entry("bumpversion bump2version bump-my-version", commits=ANY),
]
