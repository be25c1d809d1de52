"""Interpreters and shells."""

from gatepost.known.programs.entry import Entry, Interpreter

_R_CALLS = """
    devtools::test devtools::check devtools::document devtools::load_all devtools::build devtools::run_examples
    testthat::test_file testthat::test_dir testthat::test_local pkgload::load_all roxygen2::roxygenise lintr::lint
    lintr::lint_package styler::style_pkg covr::package_coverage rcmdcheck::rcmdcheck pkgdown::build_site renv::status
    suppressMessages suppressWarnings library packageVersion print c
"""
_JULIA_CALLS = "Pkg.test Pkg.status Pkg.instantiate Pkg.precompile"

ENTRIES = [
    Entry("python", tells_version=True, interpreter=Interpreter(code="-c", valued="-W -X -m"), plain_in_prose=True),
    Entry("pypy", tells_version=True, interpreter=Interpreter(code="-c", valued="-W -X -m")),
    Entry(
        "node",
        tells_version=True,
        interpreter=Interpreter(code="-e --eval -p --print", valued="-r --require --import --loader"),
        plain_in_prose=True,
    ),
    Entry("ruby", tells_version=True, interpreter=Interpreter(code="-e", valued="-I -r"), plain_in_prose=True),
    Entry("perl", tells_version=True, interpreter=Interpreter(code="-e -E", valued="-I -M"), plain_in_prose=True),
    Entry("php", tells_version=True, interpreter=Interpreter(code="-r", valued="-d -S -t")),
    Entry("java", tells_version=True, interpreter=Interpreter(valued="-cp -classpath --class-path")),
    Entry("lua", tells_version=True, interpreter=Interpreter(code="-e")),
    Entry("rscript", tells_version=True, interpreter=Interpreter(code="-e", everyday_calls=_R_CALLS)),
    Entry("julia", tells_version=True, interpreter=Interpreter(code="-e", everyday_calls=_JULIA_CALLS)),
    Entry("bash sh zsh", tells_version=True, plain_in_prose=True),
    Entry("ipython", interpreter=Interpreter(code="-c", valued="-W -X -m")),
    Entry(
        "nodejs tsx ts-node",
        interpreter=Interpreter(code="-e --eval -p --print", valued="-r --require --import --loader"),
    ),
    Entry("luajit osascript elixir groovy tclsh", interpreter=Interpreter(code="-e")),
    Entry("pwsh powershell", interpreter=Interpreter(code="-c -Command", encoded="-EncodedCommand -enc -ec -e")),
]
