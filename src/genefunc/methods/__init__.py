"""The methods, a module each: its jobs, their stages, and its properties as `METHOD`.

A module whose name starts with an underscore holds what several methods share.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from genefunc.jobs.builder import PlanBuilder
from genefunc.model.traits import Traits


@dataclass(frozen=True)
class Method(Traits):
    """A way to score every gene for every term.

    Attributes
    ----------
    rank
        Lower for a more accurate method. A study's default is the lowest that it runs.
    plan
        Adds the method's jobs, and returns the shards of its score table.
    """

    rank: int
    plan: Callable[[PlanBuilder], list[str]]


def plan_method(builder: PlanBuilder, name: str) -> list[str]:
    """Have a method run and evaluated, whether the study or another method asks for it."""
    if name not in builder.tables:
        method = _method(name)
        tables = {name: method.plan(builder), **builder.tables}
        builder.tables = dict(sorted(tables.items(), key=lambda table: _method(table[0]).rank))
        builder.traits[name] = method
    return builder.tables[name]


def _method(name: str) -> Method:
    method: Method = import_module(f"{__name__}.{name}").METHOD
    return method
