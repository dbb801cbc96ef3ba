"""The reference is read from the source, but the metrics are completed only on import."""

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
