"""The reference is read from the source, but the metrics are completed only on import."""

from typing import Any

import griffe


class Completed(griffe.Extension):
    def on_module_members(self, *, mod: griffe.Module, agent: Any, **_: Any) -> None:
        if isinstance(agent, griffe.Visitor) and mod.path.startswith("puprior.metrics."):
            style = {"docstring_parser": agent.docstring_parser}
            style["docstring_options"] = agent.docstring_options
            for name, function in griffe.inspect(mod.path, **style).functions.items():
                if not function.is_alias:
                    mod.set_member(name, function)
