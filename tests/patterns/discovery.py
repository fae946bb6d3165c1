"""Finds the patterns that our source gives to Python's `re`. Those for google-re2 are linear by construction."""

import ast
import builtins
import gc
import importlib
import re
import types
from collections import defaultdict
from pathlib import Path

import afterturn
import afterturn_gateway

FLAGS_POSITION = {"compile": 1, "search": 2, "match": 2, "fullmatch": 2, "findall": 2, "finditer": 2, "split": 3}
FLAGS_POSITION |= {"sub": 4, "subn": 4}
# These match, or are made from, the routes in the protos.
ONLY_OUR_OWN_TEXT = {"afterturn_gateway.openapi", "afterturn_gateway.routes"}
HOLDERS = (list, tuple, dict, set, frozenset, types.CellType, types.BuiltinMethodType)


def patterns():
    """`(where, pattern, method)` for each, with the costliest way in which it is used."""
    trees = {name: ast.parse(path.read_text()) for name, path in _modules() if name not in ONLY_OUR_OWN_TEXT}
    everywhere = _methods_by_name(trees.values())
    for name, tree in trees.items():
        calls = [node for node in ast.walk(tree) if _is_re_call(node)]
        if not calls:
            continue
        namespace = vars(importlib.import_module(name))
        imported = {
            alias.asname or alias.name for node in tree.body if isinstance(node, ast.ImportFrom) for alias in node.names
        }
        found, here = {}, _methods_by_name([tree])
        for variable, value in namespace.items():
            if variable not in imported and not variable.startswith("__"):
                for pattern, method in _held_by(value, set()):
                    used = (here if variable.startswith("_") else everywhere)[variable]
                    found[pattern] = (f"{name}.{variable}", _costliest({method} if method else used))
        for call in calls:
            pattern = _evaluate(call, namespace)
            if call.func.attr != "compile" or pattern not in found:
                found[pattern] = (f"{name}:{call.lineno}", _costliest({call.func.attr}))
        yield from ((where, pattern, method) for pattern, (where, method) in found.items())


def _costliest(methods):
    return "finditer" if methods - {"match", "fullmatch"} else "fullmatch" if "fullmatch" in methods else "match"


def _modules():
    for package in (afterturn, afterturn_gateway):
        folder = Path(package.__file__).parent
        for path in sorted(folder.rglob("*.py")):
            yield ".".join(path.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__"), path


def _is_re_call(node):
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="re"), attr=function)):
            return function in FLAGS_POSITION
    return False


def _methods_by_name(trees):
    """What is called on each name. A name that is handed on may be used in any way."""
    methods = defaultdict(set)
    for tree in trees:
        for parent in ast.walk(tree):
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                    methods[getattr(node, "id", None) or node.attr].add(getattr(parent, "attr", "any"))
    return methods


def _held_by(value, seen):
    """The patterns in a value, each with its method if only that was kept."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, re.Pattern):
        yield value, None
    elif isinstance(getattr(value, "__self__", None), re.Pattern):
        yield value.__self__, value.__name__
    elif isinstance(value, types.FunctionType):
        yield from _held_by(value.__closure__, seen)
    elif isinstance(value, HOLDERS):
        for held in gc.get_referents(value):
            yield from _held_by(held, seen)


class _AnyLocals(dict):
    """A part of a pattern that is known only at run time counts as a plain word."""

    def __missing__(self, name):
        return getattr(builtins, name, "word")


def _evaluate(call, namespace):
    flags = [keyword.value for keyword in call.keywords if keyword.arg == "flags"]
    parts = [call.args[0], *flags, *call.args[FLAGS_POSITION[call.func.attr] :]]
    codes = [compile(ast.Expression(part), "<pattern>", "eval") for part in parts]
    return re.compile(*(eval(code, namespace, _AnyLocals(namespace)) for code in codes))
