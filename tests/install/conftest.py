import pytest


@pytest.fixture
def snapshot():
    """Every file below some folders, with its content."""
    return lambda *folders: {
        path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()
    }
