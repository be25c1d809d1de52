"""Files that survive a crash, a full disk and other processes."""

from __future__ import annotations

import os

from gatepost.errors import GatepostError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# What `install --agent` writes to the user's state folder.
LAUNCHER = "gatepost-run"


def user_state_folder() -> str:
    return _xdg_folder("XDG_STATE_HOME", "~/.local/state")


def user_config_folder() -> str:
    return _xdg_folder("XDG_CONFIG_HOME", "~/.config")


def read_bytes(path: str) -> bytes | None:
    """None where there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_atomically(path: str, data: bytes, mode: int = 0o600, *, durable: bool = True) -> None:
    """Readers see the old content or the new. A cache need not be `durable` through a power cut."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    aside = os.path.join(folder, f".{name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            os.fchmod(file.fileno(), mode)
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        os.replace(aside, path)
    except OSError as error:
        remove(aside)
        raise OSError(error.errno, error.strerror, path) from error
    if durable:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


class Lock:
    """Held on a folder while its files are read, changed and written. It dies with its process."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def __enter__(self) -> None:
        import fcntl

        os.makedirs(self._folder, exist_ok=True)
        self._descriptor = os.open(self._folder, os.O_RDONLY)
        fcntl.flock(self._descriptor, fcntl.LOCK_EX)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)


def read_record(path: str, version: int = 1) -> dict[str, Any] | None:
    """A versioned JSON object, or None where there is no such file."""
    data = read_bytes(path)
    if data is None:
        return None
    import json

    return _parse_record(path, data, version, json.loads)


def read_text_record(path: str, version: int = 1) -> dict[str, Any] | None:
    """For the files of `write_text_record`, which every commit reads: jiter loads far sooner than json."""
    data = read_bytes(path)
    if data is None:
        return None
    from jiter import from_json

    return _parse_record(path, data, version, from_json)


def _parse_record(path: str, data: bytes, version: int, parse: Callable[[bytes], object]) -> dict[str, Any]:
    try:
        record = parse(data)
    except ValueError:
        record = None
    if not isinstance(record, dict) or not isinstance(record.get("version"), int):
        raise damaged(path)
    if record["version"] > version:
        raise GatepostError(f"{path} was written by a newer Gatepost. Upgrade this one.")
    return record


def damaged(path: str) -> GatepostError:
    return GatepostError(f"{path} is damaged. Restore it from a backup, or move it aside.")


def write_record(path: str, record: dict[str, Any], version: int = 1, *, durable: bool = True) -> None:
    # A path must come back as it was, even if it is not UTF-8.
    write_atomically(path, to_json({**record, "version": version}, errors="backslashreplace"), durable=durable)


def write_text_record(path: str, record: dict[str, Any], version: int = 1) -> None:
    """For a record that names no file to open again, so that a byte which is not UTF-8 may be replaced."""
    write_atomically(path, to_json({**record, "version": version}))


def to_json(value: object, errors: str = "replace") -> bytes:
    import json

    # A name that is not UTF-8 holds lone surrogates, which strict JSON readers refuse.
    return json.dumps(value, ensure_ascii=False, check_circular=False, separators=(",", ":")).encode("utf-8", errors)


def _xdg_folder(variable: str, default: str) -> str:
    chosen = os.environ.get(variable, "")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(default), "gatepost")
