"""All that an agent learns of an item."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from gatepost.quarantine.measure import measure
from gatepost.quarantine.store import Item
from gatepost.state.files import user_state_folder
from gatepost.state.log import LOG_NAME, append_log
from gatepost.text import decode


def read_item(item: Item, on_progress: Callable[[int, int], None], *, measure_only: bool) -> dict[str, Any]:
    """The envelope. The read is logged, without its text, whether or not it works."""
    about = {"id": item.id, "source": item.source, "kind": item.kind, "sha256": item.sha256}
    integrity = "ok" if item.is_intact() else "changed"
    entry: dict[str, Any] = {"event": "quarantine read", "id": item.id, "integrity": integrity}
    try:
        text = decode(item.data)
        measured = measure(text, item.data)
        summary, read_all = None, True
        if not measure_only:
            from gatepost.quarantine.reader import summarise

            summary, read_all = summarise(text, on_progress)
            if measured["ai_signs"]:
                summary["addresses_ai"] = True
            entry |= {"addresses_ai": summary["addresses_ai"], "truncated": not read_all}
        entry["result"] = "measured" if measure_only else "summarised"
    except BaseException as error:
        entry["result"] = f"failed: {getattr(error, 'code', type(error).__name__)}"
        raise
    finally:
        append_log(os.path.join(user_state_folder(), LOG_NAME), [entry])
    return {
        "quarantine_read": about | {"integrity": integrity, "truncated": not read_all},
        "measured": measured,
        "summary": summary,
    }
