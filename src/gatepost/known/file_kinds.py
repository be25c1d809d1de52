"""What a file is for, told from its path and its first line. For comments, see `parsers.comments`."""

from __future__ import annotations

from gatepost.known.ecosystems import is_package_file
from gatepost.parsers.path_patterns import PathMatcher


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TEST_FOLDERS = _words(
    "test tests __tests__ spec specs testdata test-data test_data fixtures __fixtures__ __mocks__ __snapshots__ e2e"
    " testsuite unittests cypress androidtest integrationtest testfixtures benches"
)
_TEST_STEM_ENDS = ("_test", "_tests", "_spec", "_unittest", ".test", ".spec", "-test", ".cy", ".test-d", ".stories")
_CLASS_PER_FILE = _words("java kt scala groovy cs fs php swift m")
_SHELL = _words("sh bash zsh ksh dash ash fish csh tcsh bats command")
WINDOWS_SCRIPTS = _words("ps1 psm1 bat cmd")
_OTHER_SCRIPTS = WINDOWS_SCRIPTS | _words("vbs nu mk mak make cmake gradle dockerfile just m4 ac am gyp gypi rake")
_SOURCE = _words(
    "py pyw pyi pyx ipynb js mjs cjs jsx ts mts cts tsx vue svelte astro coffee go rs rb erb php phtml java kt kts"
    " scala groovy clj cljs c h cc cpp cxx hpp hh hxx m mm cs fs vb swift dart zig nim d lua pl pm r jl ex exs erl hs"
    " ml elm sql sol tf hcl nix bzl star tcl el lisp scm vim cr v awk applescript"
)
_DOCS = _words("md markdown mdx mdc rst txt text adoc asciidoc org rdoc pod tex bib rtf man 1 3 5 7 8 po pot cff")
_DOC_NAMES = _words(
    "readme license licence copying copyright notice authors contributors maintainers changelog changes history news"
    " credits thanks todo patents unlicense contributing security funding citation mailmap"
)
_DOC_FOLDERS = _words("doc docs documentation man")
_EXAMPLE_FOLDERS = _DOC_FOLDERS | _words("example examples sample samples demo demos mock mocks")
_LINK_FILES = _words("setup.py setup.cfg conftest.py mkdocs.yml book.toml")
_LINK_FOLDERS = _DOC_FOLDERS | _words("locale locales i18n translations")
_SCRIPT_NAMES = (
    *("makefile", "gnumakefile", "makefile.*", "justfile", ".justfile", "taskfile.yml", "taskfile.yaml", "rakefile"),
    *("dockerfile", "dockerfile.*", "dockerfile-*", "containerfile", "containerfile.*", "earthfile", "procfile"),
    *("compose*.yml", "compose*.yaml", "docker-compose*.yml", "docker-compose*.yaml", "vagrantfile", "tiltfile"),
    *("cmakelists.txt", "meson.build", "build.bazel", "module.bazel", "/workspace", "workspace.bazel", "pkgbuild"),
    *("setup.py", "conftest.py", "noxfile.py", "tox.ini", "sitecustomize.py", "usercustomize.py", "hatch_build.py"),
    *("pdm_build.py", "build.rs", "extconf.rb", "*.gradle.kts", "gulpfile.*", "gruntfile.*", ".pnpmfile.*"),
    *("preinstall.*", "postinstall.*", "jenkinsfile*", "dangerfile*", "fastfile", ".envrc", ".envrc.*"),
    *(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv", "crontab", "*.cron", "cron.d/"),
    *("*.service", "*.timer", "launchagents/", "launchdaemons/", ".husky/", ".githooks/", ".git-hooks/"),
    *("lefthook*.yml", ".lefthook*.yml", ".devcontainer/", ".devcontainer.json", ".vscode/tasks.json", ".gitpod.yml"),
    *("mise.toml", ".mise.toml", ".claude/hooks/", ".claude/settings*.json", ".mcp.json", "mcp.json"),
)
# Manifests with a table of scripts.
SCRIPT_TABLES = ("package.json", "composer.json")
_DATA = _words("csv tsv svg map snap log jsonl ndjson geojson har eml pdf pem crt patch diff golden out excalidraw xlf")
_SCRIPTS = PathMatcher({"script": _SCRIPT_NAMES})
_SCRIPT_FOLDERS = ("scripts/", "script/", ".github/", ".ci/", "ci/")


def extension(path: str) -> str:
    """In lower case and without the dot. Empty if there is none."""
    stem, _, ending = path.rpartition("/")[2].rpartition(".")
    return ending.lower() if stem else ""


def is_test(path: str) -> bool:
    """A file that only tests use."""
    *folders, name = path.split("/")
    if any(folder.lower() in _TEST_FOLDERS or folder.lower().endswith((".tests", "_tests")) for folder in folders):
        return True
    stem, ending = name.rpartition(".")[0], extension(name)
    if ending in _CLASS_PER_FILE and stem.endswith(("Test", "Tests", "Spec")):
        return True
    if ending not in _SOURCE and ending not in _SHELL:
        return ending == "snap"
    stem = stem.lower()
    return stem in ("test", "tests", "conftest") or stem.startswith("test_") or stem.endswith(_TEST_STEM_ENDS)


def is_doc(path: str) -> bool:
    """Prose. Code is never a doc, wherever it lies; nor are `CMakeLists.txt` and `requirements.txt`."""
    *folders, name = path.lower().split("/")
    ending = extension(name)
    if ending == "txt":
        return name != "cmakelists.txt" and not any(
            "requirements" in part or "constraints" in part for part in (name, *folders[-1:])
        )
    if ending in _DOCS or "issue_template" in folders or name in ("funding.yml", "funding.json", ".all-contributorsrc"):
        return True
    if ending in ("html", "htm", "css", "xml", "svg", "inc"):
        return not _DOC_FOLDERS.isdisjoint(folders)
    first_word = name.lstrip(".").replace("-", ".").replace("_", ".").partition(".")[0]
    return first_word in _DOC_NAMES and ending in ("", "mit", "apache", "lesser", "bsd", "in")


def is_example(path: str) -> bool:
    """Any file that lies among a project's manuals or samples."""
    # Below `src/main`, folders spell a package's name, and many real applications keep `com.example.demo`.
    folders = f"/{path.lower()}".rpartition("/")[0].partition("/src/main/")[0]
    return not _EXAMPLE_FOLDERS.isdisjoint(folders.split("/"))


def is_mostly_links(path: str) -> bool:
    """Code in form, but full of URLs that nothing calls: a doc site's settings, a package's description, mocks."""
    *folders, name = path.lower().split("/")
    if name in _LINK_FILES or name.startswith("docusaurus.config."):
        return True
    is_settings = name == "conf.py" or extension(name) in ("json", "yml", "yaml", "toml")
    return is_settings and not _LINK_FOLDERS.isdisjoint(folders) and not is_script(path)


def is_data(path: str) -> bool:
    """Tables, pictures and recordings, whose URLs no program is told to call."""
    return extension(path) in _DATA


def is_source(path: str) -> bool:
    """Text in a programming language other than a shell's."""
    return extension(path) in _SOURCE


def is_shell(path: str, data: bytes = b"") -> bool:
    from gatepost.parsers.comments import interpreter

    return extension(path) in _SHELL or interpreter(data[:200].decode("utf-8-sig", "replace")) in _SHELL


def is_script(path: str, data: bytes = b"") -> bool:
    """A script, or a file that a build, an install, an editor or a scheduler runs by itself."""
    ending = extension(path)
    if ending in _SHELL or ending in _OTHER_SCRIPTS or data.startswith((b"#!/", b"#! /", b"\xef\xbb\xbf#!/")):
        return True
    if ending in _SOURCE and path.lower().startswith(_SCRIPT_FOLDERS):
        return True
    return bool(_SCRIPTS.labels(path)) and not is_doc(path)


def is_dockerfile(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return _has_name_part(name, ("dockerfile", "containerfile")) and not name.endswith(".dockerignore")


def is_makefile(path: str) -> bool:
    """Or a justfile, whose recipes look the same."""
    name = path.rpartition("/")[2].lower()
    return _has_name_part(name, ("makefile", "gnumakefile", "justfile")) or extension(name) in ("mk", "mak", "just")


def _has_name_part(name: str, parts: tuple[str, ...]) -> bool:
    """As in `Dockerfile.dev` and `web.dockerfile`, but not in a page or a program about one."""
    words = name.replace("-", ".").replace("_", ".").split(".")
    return any(word in parts for word in words) and not is_doc(name) and (words[0] in parts or not is_source(name))


def may_hold_commands(path: str) -> bool:
    """Told by the name alone. A file with no ending may be a script."""
    ending = extension(path)
    if ending in _SHELL or ending in WINDOWS_SCRIPTS or ending in ("", "yml", "yaml"):
        return True
    return path.rpartition("/")[2].lower() in SCRIPT_TABLES or is_dockerfile(path) or is_makefile(path)


def is_left_to_deps(path: str) -> bool:
    """A package file with no code in it. Its URLs are sources, which the `deps` rules judge, or links."""
    is_code = is_source(path) or is_script(path) or path.rpartition("/")[2].lower() in SCRIPT_TABLES
    return not is_code and is_package_file(path)
