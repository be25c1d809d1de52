"""`gatepost install`."""

from gatepost.commands.usage import Arguments, Usage

USAGE = Usage(
    "install",
    "Put the git hooks in place here, and trust the remotes, config and hooks that are present.",
    example="gatepost install",
)


def run(arguments: Arguments) -> int:
    from gatepost.git.repository import Repository
    from gatepost.install.setup import install

    print("\n".join(install(Repository())))
    return 0
