"""The dependency tables of manifests, a module a format. Each has `read(path, data) -> Inventory`."""
