"""The reference is read from the source, but some docstrings are completed only on import."""

from typing import Any

import griffe


class Completed(griffe.Extension):
    def on_function(self, *, func: griffe.Function, **_: Any) -> None:
        if func.docstring and "\n{parameters}" in func.docstring.value:
            func.docstring.value = griffe.dynamic_import(func.path).__doc__
