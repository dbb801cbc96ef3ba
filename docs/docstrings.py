"""The reference is read from the source, but the metrics are completed only on import."""

import re
from typing import Any

import griffe


class Completed(griffe.Extension):
    def on_module_members(self, *, mod: griffe.Module, agent: Any, **_: Any) -> None:
        if isinstance(agent, griffe.Visitor) and mod.path.startswith("puprior.metrics."):
            parser, options = agent.docstring_parser, agent.docstring_options
            found = griffe.inspect(mod.path, docstring_parser=parser, docstring_options=options)
            for name, function in found.functions.items():
                if not function.is_alias:
                    mod.set_member(name, function)

    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        """Drop the roles, such as ``:func:``, with which docstrings name other objects."""
        pending: list[Any] = [pkg]
        for found in pending:
            pending += [member for member in found.members.values() if not member.is_alias]
            if found.docstring:
                found.docstring.value = re.sub(r":\w+:`\.*", "`", found.docstring.value)
