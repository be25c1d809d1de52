"""Lockfiles, a module a format. Each has `read(path, data) -> Inventory`.

One whose files grow large also has `SEPARATOR` and `entry_name`, for `parsers.inventories.read_edit`.
"""
