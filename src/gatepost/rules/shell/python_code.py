"""Inline Python that is understood whole: it computes, prints, and reads or writes files that it names."""

from __future__ import annotations

import ast
import re
import sys
import warnings

from gatepost.model.command import READ, WRITE, is_known

_PURE_MODULES = """
    json sys re math collections itertools functools datetime time textwrap string csv statistics decimal fractions
    random uuid hashlib pprint unicodedata struct difflib copy bisect heapq html colorsys tomllib yaml ast pathlib
    platform
"""
# Of these, only the names that are listed.
_PARTLY_PURE = {
    "sys": "stdin stdout stderr argv exit version version_info executable platform prefix maxsize",
    "yaml": "safe_load safe_load_all safe_dump dump YAMLError",
    "ast": "parse dump literal_eval walk",
    "pathlib": "Path",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits printable punctuation whitespace",
    "functools": "reduce cache lru_cache cmp_to_key",
}
_POWERS = "eval exec compile getattr setattr delattr globals locals vars breakpoint input help license"
_PATH_METHODS = {"read_text": READ, "read_bytes": READ, "write_text": WRITE, "write_bytes": WRITE}
# What else a path can do to the disk, and ways from a value back to the interpreter.
_RISKY_ATTRIBUTES = """
    open unlink rename rmdir mkdir touch chmod lchmod symlink_to hardlink_to link_to copy_into move move_into parser
    buffer raw detach bltns gi_frame cr_frame ag_frame tb_frame format_map Path glob rglob iterdir walk
"""
# In another encoding, what is parsed here as a comment may be code.
_DECLARES_ENCODING = r"(?:.*\n)?\s*#.*coding[:=]"
_MAX_CHARACTERS = 100_000
_MAX_PATHS = 100
_MAX_VALUES = 20


class _NotUnderstood(Exception):
    pass


def files_used(text: str) -> list[tuple[str, str]] | None:
    """Each as READ or WRITE, and its path. None for code that may do more."""
    if len(text) > _MAX_CHARACTERS or not is_known(text) or re.match(_DECLARES_ENCODING, text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return _Reading(ast.parse(text)).files()
    except (_NotUnderstood, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


class _Reading:
    def __init__(self, tree: ast.Module) -> None:
        self._nodes = list(ast.walk(tree))
        self._parents = {child: node for node in self._nodes for child in ast.iter_child_nodes(node)}
        self._modules = {name.name for node in self._nodes if isinstance(node, ast.Import) for name in node.names}
        # Every place that gives a name a value, in any scope.
        self._bindings: dict[str, list[ast.AST]] = {}
        for node in self._nodes:
            if name := _bound_name(node):
                self._bindings.setdefault(name, []).append(node)

    def files(self) -> list[tuple[str, str]]:
        trusted = [node for name in (*self._modules, "Path", "print") for node in self._bindings.get(name, ())]
        if not all(isinstance(node, ast.alias) for node in trusted):
            raise _NotUnderstood
        found: list[tuple[str, str]] = []
        for node in self._nodes:
            if not self._is_harmless(node):
                raise _NotUnderstood
            if isinstance(node, ast.Call):
                found += self._files_of(node)
            if len(found) > _MAX_PATHS:
                raise _NotUnderstood
        return found

    def _is_harmless(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Import):
            return all(name.name in _PURE_MODULES.split() and not name.asname for name in node.names)
        if isinstance(node, ast.ImportFrom):
            module = "" if node.level else node.module or ""
            return all(_is_pure(module, name.name) and not name.asname for name in node.names)
        if isinstance(node, ast.Name):
            if node.id in self._modules:
                return isinstance(self._parents[node], ast.Attribute)
            if node.id == "type":
                return self._is_only_shown(self._call_of(node))
            if node.id in ("open", "Path"):
                return self._call_of(node) is not None
            return node.id not in _POWERS.split() and (node.id == "__name__" or not node.id.startswith("__"))
        if isinstance(node, ast.Attribute):
            return self._is_harmless_attribute(node)
        # A class pattern takes attributes by name, and through `copy` a class of the code's own can set them.
        return not isinstance(node, ast.MatchClass | ast.ClassDef)

    def _is_harmless_attribute(self, node: ast.Attribute) -> bool:
        call = self._call_of(node)
        if isinstance(node.ctx, ast.Store):
            return False
        if isinstance(node.value, ast.Name) and node.value.id in self._modules:
            return _is_pure(node.value.id, node.attr) and (node.attr != "Path" or call is not None)
        if node.attr in _PATH_METHODS:
            return call is not None
        # With one argument these move and copy a path. With more or none they are a string's and a list's.
        if node.attr == "replace":
            return call is not None and len(call.args) > 1 and not _unpacks(call)
        if node.attr == "copy":
            return call is not None and not call.args and not call.keywords
        # A format can name attributes too.
        if node.attr == "format":
            return isinstance(node.value, ast.Constant) and not re.search(r"\{[^{}:]*[.\[]", str(node.value.value))
        is_risky = node.attr[0] == "_" or node.attr in _RISKY_ATTRIBUTES.split() or node.attr in sys.stdlib_module_names
        return node.attr in ("__name__", "time", "readline") or not is_risky

    def _is_only_shown(self, call: ast.Call | None) -> bool:
        """The class of a file or a path would open any other."""
        match self._parents[call] if call else None:
            case ast.FormattedValue() | ast.Attribute(attr="__name__") | ast.Call(func=ast.Name(id="print")):
                return True
        return False

    def _call_of(self, node: ast.expr) -> ast.Call | None:
        parent = self._parents[node]
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def _files_of(self, call: ast.Call) -> list[tuple[str, str]]:
        if isinstance(call.func, ast.Attribute) and call.func.attr in _PATH_METHODS:
            return [(_PATH_METHODS[call.func.attr], path) for path in self._texts(call.func.value)]
        if not (isinstance(call.func, ast.Name) and call.func.id == "open"):
            return []
        if not call.args or _unpacks(call) or any(each.arg == "opener" for each in call.keywords):
            raise _NotUnderstood
        given = call.args[1:2] + [each.value for each in call.keywords if each.arg == "mode"]
        mode = "".join(text for each in given for text in self._texts(each)) or "r"
        kinds = [kind for kind, letters in ((READ, "r+"), (WRITE, "wax+")) if set(letters) & set(mode)]
        return [(kind, path) for kind in kinds for path in self._texts(call.args[0])]

    def _texts(self, node: ast.AST, depth: int = 0) -> list[str]:
        """All that a path's expression can come to."""
        match node:
            case _ if depth > 2:
                raise _NotUnderstood
            case ast.Constant(value=str(text)) if is_known(text):
                return [text]
            case ast.Call(func=ast.Name(id="Path") | ast.Attribute(attr="Path"), args=[only], keywords=[]):
                return self._texts(only, depth)
            case ast.BinOp(left=left, op=ast.Div(), right=ast.Constant(value=str(name))) if is_known(name):
                return [name if name.startswith("/") else f"{folder}/{name}" for folder in self._texts(left, depth)]
            case ast.Name(id=name):
                values = [value for binding in self._bindings.get(name, ()) for value in self._values(binding)]
                if 0 < len(values) < _MAX_VALUES:
                    return [text for value in values for text in self._texts(value, depth + 1)]
        raise _NotUnderstood

    def _values(self, binding: ast.AST) -> list[ast.expr]:
        match self._parents[binding]:
            case ast.Assign(value=value):
                return [value]
            case ast.For(iter=ast.List(elts=items) | ast.Tuple(elts=items)) if isinstance(binding, ast.Name):
                return items
        raise _NotUnderstood


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
    return getattr(node, "name", None) or getattr(node, "rest", None)


def _is_pure(module: str, name: str) -> bool:
    if module in _PARTLY_PURE:
        return name in _PARTLY_PURE[module].split()
    # A module's own imports are among its names.
    is_other_module = name in sys.stdlib_module_names and name != module
    is_private = name[0] in "_*" and name != "__version__"
    return module in _PURE_MODULES.split() and not (is_other_module or is_private or name in ("bltns", "main", "tool"))


def _unpacks(call: ast.Call) -> bool:
    return any(isinstance(each, ast.Starred) for each in call.args) or any(not each.arg for each in call.keywords)
