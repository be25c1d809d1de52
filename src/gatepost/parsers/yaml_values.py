"""YAML as plain values, built from libyaml's events.

PyYAML's own composer recurses in C, so deep nesting would crash the process, and its constructor
takes the last of two equal keys and reads `on` as true. Here keys stay strings. A scalar becomes a
number only where nothing is lost (`3.10` stays text), and `!tag value` becomes `{"!tag": value}`.
"""

from __future__ import annotations

from typing import Any

import yaml

from gatepost.model.document import DUPLICATE_KEY, MAX_DEPTH, TOO_DEEP, DocumentError, Stream, canonical, plain_scalar

# How much aliases may add to a file, in characters, with a fixed charge for each value.
_MAX_EXPANSION = 8_000_000
_NODE_SIZE = 16


def parse_yaml(text: str, *, last_key_wins: bool = False) -> Any:
    try:
        documents = _Builder(text, last_key_wins).documents()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise DocumentError("it is not valid YAML", mark.line + 1 if mark else None) from None
    return Stream(documents) if len(documents) > 1 else next(iter(documents), None)


class _Builder:
    def __init__(self, text: str, last_key_wins: bool) -> None:
        self._last_key_wins = last_key_wins
        self._next: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text).get_event
        # Each anchor's value, expanded size and height.
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._size = 0
        self._expansion = 0
        self._deepest = 0

    def documents(self) -> list[Any]:
        documents = []
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                documents.append(self._value(self._next(), 0))
        return [document for document in documents if document is not None]

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event, depth)
        if depth > MAX_DEPTH:
            raise DocumentError(TOO_DEEP)
        size, deepest, self._deepest = self._size, self._deepest, depth
        self._size += _NODE_SIZE
        value: Any
        if kind is yaml.ScalarEvent:
            self._size += len(event.value)
            value = event.value if event.style or event.tag == "tag:yaml.org,2002:str" else plain_scalar(event.value)
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = []
            while type(item := self._next()) is not yaml.SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        if event.tag and not event.tag.endswith((":str", ":map", ":seq", ":bool", ":int", ":float", ":null")):
            value = {event.tag: value}
        if event.anchor:
            self._anchors[event.anchor] = (value, self._size - size, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            key = self._key(event, depth)
            value = self._value(self._next(), depth)
            if key == "<<" and not getattr(event, "style", None) and _are_mappings(sources := _as_list(value)):
                for source in reversed(sources):
                    merged.update(source)
            elif key in own and not self._last_key_wins:
                raise DocumentError(DUPLICATE_KEY, event.start_mark.line + 1)
            else:
                own[key] = value
        return merged | own if merged else own

    def _key(self, event: Any, depth: int) -> str:
        if type(event) is not yaml.ScalarEvent:
            key = self._value(event, depth)
            return key if isinstance(key, str) else canonical(key)
        text: str = event.value
        if event.anchor:
            self._value(event, depth)
        else:
            # Half of a lockfile's nodes are keys. Their values are as deep, and are checked.
            self._size += _NODE_SIZE + len(text)
        return text

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise DocumentError("it has an alias with no finished anchor", event.start_mark.line + 1)
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._expansion += size
        self._deepest = max(self._deepest, depth + height)
        if self._expansion > _MAX_EXPANSION:
            raise DocumentError("its aliases expand to too large a value")
        if self._deepest > MAX_DEPTH:
            raise DocumentError(TOO_DEEP)
        return value


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _are_mappings(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)
