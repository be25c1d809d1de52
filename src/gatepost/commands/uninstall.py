"""`gatepost uninstall`."""

from gatepost.commands.usage import Arguments, Usage

USAGE = Usage("uninstall", "Take Gatepost's hooks out, and put back what was there.", example="gatepost uninstall")


def run(arguments: Arguments) -> int:
    from gatepost.git.repository import Repository
    from gatepost.install.setup import uninstall

    print("\n".join(uninstall(Repository())))
    return 0
