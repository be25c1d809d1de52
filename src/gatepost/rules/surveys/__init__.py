"""What is worth remembering about the trusted tree, a module a kind of fact.

`Base.facts(kind)` runs the module of that name over the tree and caches the result. A module has
`wants(path) -> bool` and `extract(path, data) -> Iterable[str]`, which never raises on bad input.
"""
