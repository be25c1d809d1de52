"""See to it that each forge write in a command is checked: by a shim as it runs, or else by its text beforehand."""

from __future__ import annotations

import os

from gatepost.errors import GatepostError, describe_error
from gatepost.fence.flag import Flag
from gatepost.fence.layout import lay_out, shim_folder
from gatepost.known.programs.index import FORGES
from gatepost.text import rough_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def checked_command(argv: Sequence[str]) -> tuple[Sequence[str], str | None]:
    """What to run in its place, and the shims' folder if it needs them."""
    if os.path.basename(argv[0]) in FORGES:
        from gatepost.fence.writes import checked_call

        return checked_call(argv), None
    if not _forge_words(" ".join(argv)):
        return argv, None
    import shlex

    return argv, shims_for_script(shlex.join(argv))


def shims_for_script(script: str, folder: str | None = None) -> str | None:
    """The shims' folder, if the script calls a forge. Only a shim sees a body that a pipe brings."""
    words = _forge_words(script)
    if not words:
        return None
    try:
        folder = folder or lay_out()
        # A shim checks nothing unless it finds a flag.
        Flag().close()
    except (GatepostError, OSError) as error:
        from gatepost.fence.writes import check_without_shims

        check_without_shims(script, describe_error(error))
        return None
    # The user's own list of programs may leave a forge out.
    has_shims = all(os.path.isdir(shim_folder(os.path.basename(word), folder)) for word in words)
    if not has_shims or any("/" in word for word in words):
        from gatepost.fence.writes import check_script

        check_script(script, by_path_only=has_shims)
    return folder


def _forge_words(script: str) -> list[str]:
    return [word for word in rough_words(script) if os.path.basename(word) in FORGES]
