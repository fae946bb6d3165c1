"""The public names of this code, one a line. A later release may add lines, and never lose one."""

import importlib
import inspect

import typer

from afterturn.cli import app
from afterturn.environment import Environment
from afterturn.rpc.methods import PUBLIC_METHODS
from afterturn.server.serve import ROLES
from afterturn_gateway.routes import routes_of

MODULES = [
    "afterturn",
    "afterturn.errors",
    "afterturn.client",
    "afterturn.client.types",
    *(f"afterturn.adapters.{name}" for name in ("adk", "claude", "langgraph", "openai_agents", "pydantic_ai")),
]


def public_names():
    return {*_routes(), *_settings(), *_commands("afterturn", typer.main.get_command(app)), *_python()}


def _routes():
    for method in PUBLIC_METHODS:
        yield from (f"route {route.verb} {route.template} {method.name}" for route in routes_of(method))


def _settings():
    for module in (*ROLES.values(), "afterturn.db.embedded"):
        importlib.import_module(module)
    # The commands read these themselves.
    yield from (f"setting AFTERTURN_{name}" for name in ("DATA_DIR", "SOURCE_TOKEN", "TOKEN", "URL"))
    groups = Environment.__subclasses__()
    for group in groups:
        groups += group.__subclasses__()
        yield from (f"setting AFTERTURN_{name.upper()}" for name in group.model_fields)


def _commands(words, command):
    yield f"command {words}"
    for parameter in command.params:
        yield from (f"command {words} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, child in getattr(command, "commands", {}).items():
        yield from _commands(f"{words} {name}", child)


def _python():
    described = set()
    for module in map(importlib.import_module, MODULES):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in getattr(module, "__all__", own):
            if not name.startswith("_"):
                value, path = getattr(module, name), f"python {module.__name__}.{name}"
                yield path
                if value not in described:
                    described.add(value)
                    yield from _members(path, value)


def _members(path, value):
    if not inspect.isclass(value):
        yield from _parameters(path, value)
        return
    ours = [base for base in value.__mro__ if base.__module__.startswith("afterturn")]
    for name in {name for base in ours for name in vars(base) if name == "__init__" or not name.startswith("_")}:
        yield f"{path}.{name}"
        if value.__name__ != "BlockingClient":
            yield from _parameters(f"{path}.{name}", getattr(value, name))


def _parameters(path, function):
    if inspect.isfunction(function):
        for position, parameter in enumerate(inspect.signature(function).parameters.values()):
            place = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {position}"
            if parameter.name != "self":
                yield f"{path}({parameter.name}{place})"
