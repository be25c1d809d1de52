"""Package ecosystems: which files each has, what reads them, and how its packages compare.

Every commit loads this table. Paths are patterns of `parsers.path_patterns`, in lower case.
"""

from __future__ import annotations

from gatepost.parsers.path_patterns import PathMatcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    Paths = tuple[str, ...]
    Patterns = Mapping[str, Iterable[str]]


class Ecosystem:
    """Every field but the name may be left out."""

    def __init__(
        self,
        name: str,
        *,
        managers: tuple[str, ...] = (),
        lockfiles: Mapping[str, Paths] | None = None,
        manifests: Mapping[str, Paths] | None = None,
        unread_files: Paths = (),
        registry_settings: Mapping[str, Paths] | None = None,
        script_manifests: Paths = (),
        code_settings: Paths = (),
        run_on_install: Paths = (),
        install_code: Paths = (),
        project_files: tuple[str, ...] = (),
        usual_lockfile: str = "",
        override_tables: tuple[str, ...] = (),
        unlocked_tables: tuple[str, ...] = (),
        folds_names: bool = False,
        manager_folds_names: bool = False,
        names_have_vendor: bool = False,
        aliases_take_over: bool = False,
        bare_version_is_caret: bool = False,
        any_hash_will_do: bool = False,
        locks_only_hashes: bool = False,
        needs_lockfile: tuple[str, ...] = (),
        bare_version_is_least: bool = False,
        hashes_each_platform: bool = False,
        lives_in_git: bool = False,
        approves_text: bool = False,
        names_other_hosts: bool = False,
        look_alikes: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        # The programs that add a package to its files, as `known.programs` names them.
        self.managers = managers

        # By the module in `parsers.lockfiles` or `parsers.manifests` that reads them.
        self.lockfiles = lockfiles or {}
        self.manifests = manifests or {}
        # Lockfiles and manifests that nothing reads yet. Any edit to one is reported.
        self.unread_files = unread_files
        # Files that name registries, by the syntax in which `parsers.registries` finds them.
        self.registry_settings = registry_settings or {}

        # Manifests with scripts or build hooks, and settings that can name a program to run.
        self.script_manifests = script_manifests
        self.code_settings = code_settings
        # Code that the package manager loads, and the project's own code that an install runs.
        self.run_on_install = run_on_install
        self.install_code = install_code

        # The manifests beside a lockfile, and the lockfile that a new one most often replaces, as spelled on disk.
        self.project_files = project_files
        self.usual_lockfile = usual_lockfile
        # Tables of a manifest that set another's range aside, and others whose packages need not be locked.
        self.override_tables = override_tables
        self.unlocked_tables = unlocked_tables

        # `Foo_Bar` and `foo-bar` are one package.
        self.folds_names = folds_names
        # Whether its commands take `a_b` for `a-b`, even if its files do not.
        self.manager_folds_names = manager_folds_names or folds_names
        # A name without `vendor/` is the language itself or one of its extensions.
        self.names_have_vendor = names_have_vendor
        # An alias is installed in the place of the package whose name it takes, for all code that asks for that.
        self.aliases_take_over = aliases_take_over
        # `1.2.3` in a manifest means `^1.2.3`.
        self.bare_version_is_caret = bare_version_is_caret
        # The installer takes a file that matches any one of a release's hashes.
        self.any_hash_will_do = any_hash_will_do
        # The manifest pins the versions, and the lockfile is a list of hashes.
        self.locks_only_hashes = locks_only_hashes
        # Where no manifest of a fixed name tells: how the names of the files end that need the lockfile beside them.
        self.needs_lockfile = needs_lockfile
        # `1.2.3` in a manifest means `>=1.2.3`.
        self.bare_version_is_least = bare_version_is_least
        # A release gains a hash whenever another platform installs it.
        self.hashes_each_platform = hashes_each_platform
        # A release is a tag in its author's repository, so a new package may have any owner.
        self.lives_in_git = lives_in_git
        # An approval binds to the edited lines, not to the packages. Stored approvals depend on this.
        self.approves_text = approves_text
        # Its files hold more than package sources, so `remote.host` reads them too.
        self.names_other_hosts = names_other_hosts
        # Endings of files that match its patterns and are something else.
        self.look_alikes = look_alikes

    @property
    def read_files(self) -> list[str]:
        return [path for paths in (*self.lockfiles.values(), *self.manifests.values()) for path in paths]

    @property
    def registry_files(self) -> list[str]:
        return [path for paths in self.registry_settings.values() for path in paths]


REQUIREMENTS = (
    *("requirements*.txt", "*requirements.txt", "requirements*.in", "*requirements.in", "requirements*.lock"),
    *("requirements/*.txt", "requirements/*.in", "constraints*.txt", "*constraints.txt"),
    *("requirements/*/*.txt", "requirements/*/*.in"),
)

COMPOSE_FILES = (
    *("compose.yml", "compose.yaml", "compose.*.yml", "compose.*.yaml", "compose-*.yml", "compose-*.yaml"),
    *("docker-compose*.yml", "docker-compose*.yaml"),
)
IMAGE_FILES = (
    *("dockerfile", "dockerfile.*", "dockerfile-*", "*.dockerfile", "containerfile", "containerfile.*"),
    *("dockerfile_*", *COMPOSE_FILES),
)

# How the names of Terraform's and OpenTofu's files end, and the block in them that asks for providers.
TERRAFORM_CODE = (".tf", ".tofu", ".tf.json", ".tofu.json")
PROVIDER_BLOCK = b"required_providers"

_MISE_SETTINGS = (
    *("mise.toml", ".mise.toml", "mise.*.toml", ".mise.*.toml"),
    *("mise/config*.toml", ".mise/config*.toml", "mise/conf.d/*.toml"),
)
# Xcode's folder has no dot.
_SWIFT_SETTINGS = tuple(
    f"{folder}/configuration/{name}.json" for folder in (".swiftpm", "swiftpm") for name in ("mirrors", "registries")
)

ECOSYSTEMS = [
    Ecosystem(
        "JavaScript",
        managers=("npm", "yarn", "pnpm", "bun"),
        lockfiles={
            "npm": ("package-lock.json", "npm-shrinkwrap.json"),
            "yarn": ("yarn.lock",),
            "pnpm": ("pnpm-lock.yaml",),
            "bun": ("bun.lock",),
        },
        manifests={"package_json": ("package.json", "pnpm-workspace.yaml", ".yarnrc.yml")},
        unread_files=("bun.lockb",),
        registry_settings={
            "lines": (".npmrc", ".yarnrc"),
            "toml": ("bunfig.toml",),
            "yaml": (".yarnrc.yml", "pnpm-workspace.yaml"),
            "json": ("package.json",),
        },
        script_manifests=("package.json", "package.json5", "package.yaml"),
        code_settings=(".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", "bunfig.toml", "binding.gyp"),
        run_on_install=(
            *(".pnpmfile.cjs", ".pnpmfile.mjs", "pnpmfile.js"),
            *(".yarn/plugins/", ".yarn/releases/", "yarn.config.cjs", ".npm-extension.mjs", ".npm-extension.cjs"),
        ),
        project_files=("package.json", "pnpm-workspace.yaml"),
        usual_lockfile="package-lock.json",
        override_tables=("overrides", "resolutions"),
        unlocked_tables=("peerDependencies", "packageManager", "devEngines", "catalog", "packageExtensions"),
        aliases_take_over=True,
    ),
    Ecosystem(
        "Python",
        managers=("pip", "uv", "poetry", "pdm", "rye", "pipenv", "pixi"),
        lockfiles={
            "uv": ("uv.lock",),
            "poetry": ("poetry.lock", "pdm.lock"),
            "pylock": ("pylock.toml", "pylock.*.toml"),
            "pipenv": ("pipfile.lock",),
        },
        manifests={"pyproject": ("pyproject.toml", "pipfile"), "requirements": REQUIREMENTS},
        unread_files=("setup.py", "setup.cfg", "*.py.lock"),
        registry_settings={
            "lines": ("pip.conf", "pip.ini", ".pypirc"),
            "toml": ("pyproject.toml", "uv.toml", "pipfile", "poetry.toml", "pdm.toml"),
            "requirements": REQUIREMENTS,
        },
        script_manifests=("pyproject.toml",),
        install_code=("setup.py", "hatch_build.py", "pdm_build.py"),
        project_files=("pyproject.toml", "Pipfile"),
        override_tables=("tool.uv.override",),
        unlocked_tables=("build-system", "tool.uv.constraint", "tool.uv.build-constraint"),
        folds_names=True,
        any_hash_will_do=True,
    ),
    Ecosystem(
        "Rust",
        managers=("cargo",),
        manager_folds_names=True,
        lockfiles={"cargo": ("cargo.lock",)},
        manifests={"cargo": ("cargo.toml",)},
        registry_settings={"toml": ("cargo.toml", ".cargo/config.toml", ".cargo/config")},
        script_manifests=("cargo.toml",),
        code_settings=(".cargo/config", ".cargo/config.toml", "rust-toolchain.toml"),
        install_code=("build.rs",),
        project_files=("Cargo.toml",),
        unlocked_tables=("replace",),
        bare_version_is_caret=True,
    ),
    Ecosystem(
        "Go",
        managers=("go",),
        lockfiles={"go_sum": ("go.sum", "go.work.sum")},
        manifests={"go_mod": ("go.mod", "go.work")},
        registry_settings={"lines": ("go.env",)},
        project_files=("go.mod", "go.work"),
        unlocked_tables=("replace", "toolchain", "exclude"),
        locks_only_hashes=True,
    ),
    Ecosystem(
        "Ruby",
        managers=("bundle", "gem"),
        lockfiles={"bundler": ("gemfile.lock", "gems.locked", "*.gemfile.lock")},
        manifests={"gemfile": ("gemfile", "gems.rb", "*.gemfile", "*.gemspec")},
        registry_settings={
            "lines": (".gemrc",),
            "yaml": (".bundle/config",),
            "ruby": ("gemfile", "gems.rb", "*.gemfile"),
        },
        install_code=("extconf.rb", "*.gemspec", "gemfile"),
        project_files=("Gemfile", "gems.rb"),
    ),
    Ecosystem(
        "PHP",
        managers=("composer",),
        lockfiles={"composer": ("composer.lock",)},
        manifests={"composer": ("composer.json",)},
        registry_settings={"json": ("composer.json",)},
        script_manifests=("composer.json",),
        project_files=("composer.json",),
        unlocked_tables=("replace", "provide"),
        names_have_vendor=True,
    ),
    Ecosystem(
        "Deno",
        lockfiles={"deno": ("deno.lock",)},
        manifests={"deno": ("deno.json", "deno.jsonc", "import_map.json")},
        script_manifests=("deno.json", "deno.jsonc"),
        project_files=("deno.json", "deno.jsonc"),
        approves_text=True,
    ),
    Ecosystem(
        "Java",
        lockfiles={
            "gradle": ("*gradle.lockfile", "dependency-locks/*.lockfile"),
            "gradle_verification": ("verification-metadata.xml",),
        },
        manifests={
            "maven": ("pom.xml",),
            "gradle": ("*.gradle", "*.gradle.kts"),
            "gradle_catalog": ("*.versions.toml",),
            "wrapper": ("gradle-wrapper.properties", "maven-wrapper.properties"),
        },
        unread_files=(
            "*.lockfile",
            "build.sbt",
            "plugins.sbt",
            "gradle-daemon-jvm.properties",
            "verification-keyring.keys",
            "verification-keyring.gpg",
        ),
        project_files=("build.gradle", "build.gradle.kts"),
        bare_version_is_least=True,
        approves_text=True,
        registry_settings={
            "lines": ("*-wrapper.properties", "gradle-daemon-jvm.properties"),
            "xml": ("pom.xml", ".mvn/settings.xml", "/settings.xml"),
            "gradle": ("*.gradle", "*.gradle.kts"),
        },
        code_settings=(".mvn/jvm.config", ".mvn/maven.config"),
        run_on_install=(
            *("gradle-wrapper.jar", "init.gradle", "init.gradle.kts"),
            *("maven-wrapper.jar", ".mvn/extensions.xml"),
        ),
    ),
    Ecosystem("Gradle's properties", manifests={"gradle_properties": ("gradle.properties",)}, names_other_hosts=True),
    Ecosystem(
        ".NET",
        lockfiles={"nuget": ("packages.lock.json", "packages.*.lock.json")},
        manifests={
            "msbuild": (
                *("*.csproj", "*.fsproj", "*.vbproj", "packages.config", "directory.packages.props"),
                *("directory.build.props", "directory.build.targets", "eng/versions.props", "packages.props"),
            )
        },
        unread_files=("paket.lock", "paket.dependencies", "dotnet-tools.json", "global.json", "directory.build.rsp"),
        code_settings=("nuget.config",),
        needs_lockfile=(".csproj", ".fsproj", ".vbproj"),
        approves_text=True,
        registry_settings={"xml": ("nuget.config",)},
    ),
    Ecosystem(
        "Conda",
        unread_files=("conda-lock.yml", "environment.yml", "environment.yaml", "pixi.lock", "pixi.toml"),
        registry_settings={"toml": ("pixi.toml",), "yaml": (".condarc", "environment.yml", "environment.yaml")},
    ),
    Ecosystem(
        "Dart",
        lockfiles={"pub": ("pubspec.lock",)},
        manifests={"pubspec": ("pubspec.yaml", "pubspec_overrides.yaml")},
        registry_settings={"yaml": ("pubspec.yaml",)},
        project_files=("pubspec.yaml", "pubspec_overrides.yaml"),
        override_tables=("dependency_overrides",),
        install_code=("hook/build.dart", "hook/link.dart"),
        approves_text=True,
    ),
    Ecosystem(
        "Swift",
        lockfiles={"swift": ("package.resolved",)},
        manifests={"swift": ("package.swift", "package@swift-*.swift")},
        unread_files=("cartfile", "cartfile.resolved"),
        registry_settings={"json": _SWIFT_SETTINGS},
        project_files=("Package.swift",),
        lives_in_git=True,
        approves_text=True,
    ),
    Ecosystem(
        "CocoaPods",
        lockfiles={"cocoapods": ("podfile.lock",)},
        manifests={"podfile": ("podfile",)},
        registry_settings={"ruby": ("podfile",)},
        script_manifests=("podfile", "*.podspec", "*.podspec.json"),
        needs_lockfile=("/Podfile",),
        project_files=("Podfile",),
        approves_text=True,
    ),
    Ecosystem("A pod's own", unread_files=("*.podspec",), names_other_hosts=True),
    Ecosystem("Erlang", unread_files=("rebar.config",), names_other_hosts=True),
    Ecosystem(
        "Elixir",
        lockfiles={"mix": ("mix.lock",)},
        manifests={"mix": ("mix.exs",)},
        unread_files=("rebar.lock",),
        project_files=("mix.exs",),
        aliases_take_over=True,
        approves_text=True,
    ),
    Ecosystem(
        "Nix",
        lockfiles={"nix": ("flake.lock",)},
        manifests={"flake": ("flake.nix",)},
        project_files=("flake.nix",),
        needs_lockfile=("/flake.nix",),
        approves_text=True,
    ),
    Ecosystem(
        "Terraform",
        lockfiles={"terraform": (".terraform.lock.hcl",)},
        needs_lockfile=(*TERRAFORM_CODE, "/terragrunt.hcl"),
        any_hash_will_do=True,
        hashes_each_platform=True,
        approves_text=True,
    ),
    Ecosystem(
        "Containers",
        manifests={"images": IMAGE_FILES},
        names_other_hosts=True,
        look_alikes=(
            *(".md", ".mdx", ".rst", ".html", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf", ".wasm"),
            *("_test.go", "_test.py"),
        ),
    ),
    Ecosystem(
        "Bazel",
        unread_files=(
            *("module.bazel", "*.module.bazel", "module.bazel.lock", "maven_install.json", ".bazelversion"),
            *("/workspace", "workspace.bazel", "workspace.bzlmod", ".bazeliskrc"),
        ),
        names_other_hosts=True,
    ),
    Ecosystem(
        "Helm", unread_files=("chart.yaml", "chart.lock", "requirements.yaml", "helmfile.lock"), names_other_hosts=True
    ),
    Ecosystem(
        "mise",
        unread_files=(*_MISE_SETTINGS, "mise.lock", "mise.*.lock", ".tool-versions"),
        names_other_hosts=True,
    ),
    Ecosystem(
        "Julia",
        unread_files=(
            *("project.toml", "juliaproject.toml", "manifest.toml", "manifest-v*.toml", "juliamanifest.toml"),
            *("juliamanifest-v*.toml", "artifacts.toml"),
        ),
        names_other_hosts=True,
    ),
    Ecosystem(
        "Haskell",
        unread_files=(
            "*.cabal",
            "cabal.project",
            "cabal.project.freeze",
            "cabal.project.local",
            "stack.yaml",
            "stack*.yaml.lock",
            "package.yaml",
        ),
        names_other_hosts=True,
    ),
    Ecosystem("Zig", unread_files=("build.zig.zon",), names_other_hosts=True),
    Ecosystem(
        "Clojure",
        unread_files=("deps.edn", "bb.edn", "shadow-cljs.edn", "project.clj", "build.boot"),
        names_other_hosts=True,
    ),
    Ecosystem("vcpkg", unread_files=("vcpkg-configuration.json", "vcpkg-lock.json"), names_other_hosts=True),
    Ecosystem("R", unread_files=("renv.lock",)),
    Ecosystem("C and C++", unread_files=("conan.lock", "conanfile.txt", "vcpkg.json")),
]

# Settings that can give some names a registry of their own.
ROUTE_SETTINGS = (".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml", "nuget.config")
# Words in the address of a registry that only its owner's people use.
PRIVATE_REGISTRY_WORDS = (
    *("corp", "internal", "private", "intranet", "local", "localhost", "lan"),
    *("artifactory", "nexus", "verdaccio", "devpi", "codeartifact", "satis"),
)

# Files that can hold new releases back for a while, by their syntax. Update bots serve every ecosystem.
COOLDOWN_SETTINGS = {
    "lines": (".npmrc", "pip.conf", "pip.ini", "gemfile", "gems.rb", ".gemrc", *REQUIREMENTS),
    "yaml": ("pnpm-workspace.yaml", ".yarnrc.yml", ".bundle/config", "dependabot.yml", "dependabot.yaml"),
    "json": (
        "package.json",
        "deno.json",
        "deno.jsonc",
        "composer.json",
        "renovate.json",
        "renovate.jsonc",
        "renovate.json5",
        ".renovaterc",
        ".renovaterc.json",
    ),
    "toml": (
        *("bunfig.toml", "pyproject.toml", "uv.toml", "poetry.toml", "pdm.toml", "pixi.toml", ".cargo/config.toml"),
        *("pipfile", *_MISE_SETTINGS),
    ),
}


class Format:
    """A kind of lockfile or manifest that we read."""

    def __init__(self, ecosystem: Ecosystem, module: str, *, is_lockfile: bool) -> None:
        self.ecosystem = ecosystem
        self.is_lockfile = is_lockfile
        self.reader = f"gatepost.parsers.{'lockfiles' if is_lockfile else 'manifests'}.{module}"


def paths_of(field: Callable[[Ecosystem], Iterable[str]]) -> tuple[str, ...]:
    """One field's paths, over all ecosystems."""
    return tuple(path for ecosystem in ECOSYSTEMS for path in field(ecosystem))


def format_of(path: str) -> Format | None:
    found = _FORMATS.get(_first_label(_readers, path))
    return None if found and path.lower().endswith(found.ecosystem.look_alikes) else found


def is_lockfile(path: str) -> bool:
    found = format_of(path)
    return found is not None and found.is_lockfile


def registry_syntax(path: str) -> str:
    """Empty for a file that names no registries."""
    return _first_label(_registry_settings, path)


def is_requirements(path: str) -> bool:
    return registry_syntax(path) == "requirements"


def cooldown_syntax(path: str) -> str:
    return _first_label(_cooldown_settings, path)


def is_package_file(path: str) -> bool:
    """A lockfile, manifest or package manager's settings, whose hosts the `deps` rules judge."""
    return bool(_first_label(_package_files, path))


# Filled on first use, since most commits ask none of these questions.
_FORMATS: dict[str, Format] = {}
_MATCHERS: dict[Callable[[], Patterns], PathMatcher] = {}


def _first_label(patterns: Callable[[], Patterns], path: str) -> str:
    if patterns not in _MATCHERS:
        _MATCHERS[patterns] = PathMatcher(patterns())
    return next(iter(_MATCHERS[patterns].labels(path)), "")


def _readers() -> Patterns:
    patterns = {}
    for ecosystem in ECOSYSTEMS:
        for readers, locks in ((ecosystem.lockfiles, True), (ecosystem.manifests, False)):
            for module, paths in readers.items():
                found = Format(ecosystem, module, is_lockfile=locks)
                _FORMATS[found.reader], patterns[found.reader] = found, paths
    return patterns


def _registry_settings() -> Patterns:
    patterns: dict[str, list[str]] = {}
    for ecosystem in ECOSYSTEMS:
        for syntax, paths in ecosystem.registry_settings.items():
            patterns.setdefault(syntax, []).extend(paths)
    return patterns


def _cooldown_settings() -> Patterns:
    return COOLDOWN_SETTINGS


def _package_files() -> Patterns:
    own = (each for each in ECOSYSTEMS if not each.names_other_hosts)
    return {"any": [path for each in own for path in (*each.read_files, *each.unread_files, *each.registry_files)]}
