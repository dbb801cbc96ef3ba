"""Fingerprints of code, because Snakemake does not see what a script imports.

A fingerprint covers the definitions that can be reached by name, and no others in their modules.
Comments, docstrings, annotations, layout and the wording of raised errors do not count.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from puprior.base.errors import InputError
from puprior.prior.registry import Method

_SOURCE = Path(__file__).parents[3]
# Adding a method must not rerun the others. Each one's own entry is in `method_fingerprint`.
_LIST_OF_METHODS = _SOURCE / "puprior/prior/registry.py", "_ALL"

Place = tuple[Path, str | None]
"""A name in a file, or with None the whole file."""


class _Statement(NamedTuple):
    text: str
    uses: list[Place]


def fingerprint(*starts: Path | Place, without: Iterable[str] = ()) -> str:
    """Hash these files or names and all that they use, except the modules in ``without``."""
    skipped = {_find(module, [_SOURCE]) for module in without}
    pending = [(start, None) if isinstance(start, Path) else start for start in starts]
    seen, texts = set[Place]([_LIST_OF_METHODS]), set[tuple[Path, str]]()
    for place in pending:  # the list grows while it is walked
        file, name = place
        if place in seen or file in skipped:
            continue
        seen.add(place)
        statements = _read(file)
        for each in [*statements] if name is None else [name, ""]:
            for text, uses in statements.get(each, ()):
                texts.add((file, text))
                pending += uses
    return sha256("\n".join(sorted(text for _, text in texts)).encode()).hexdigest()[:16]


def method_fingerprint(method: Method) -> list[str]:
    """Changes with a method's entry, its code and its shipped weights, and with no other's."""
    file = _find(f"puprior.{method.module}", [_SOURCE])
    assert file, f"The registry names the module {method.module}, which does not exist."
    weights = (_SOURCE / "puprior/weights").glob(f"{method.module.removeprefix('prior.')}.npz")
    own = [function_fingerprint(method.own)] if isinstance(method.own, str) else []
    entry = str(astuple(replace(method, name="", title="")))
    return [entry, fingerprint((file, method.function), *weights), *own]


def function_fingerprint(reference: str) -> str:
    """Hash a user's "module:function" without importing it, with what it uses of their folder."""
    module, _, name = reference.partition(":")
    if (file := _find(module, [Path(), *map(Path, sys.path)])) is None:
        raise InputError(
            f"The module of {reference!r} was not found. Put {module.replace('.', '/')}.py in the "
            "working folder, or install it."
        )
    try:
        return fingerprint((file, name))
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from error


def _find(module: str, folders: Iterable[Path]) -> Path | None:
    stems = (folder.joinpath(*module.split(".")) for folder in folders)
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return next((file for file in files if file.is_file()), None)


def _read(file: Path) -> dict[str, list[_Statement]]:
    return _parsed(file, file.stat().st_mtime_ns)


@cache
def _parsed(file: Path, _modified: int) -> dict[str, list[_Statement]]:
    """The statements that define each name. Those under "" count whichever name is used."""
    if file.suffix != ".py":
        return {"": [_Statement(sha256(file.read_bytes()).hexdigest(), [])]}
    found = defaultdict(list)
    for node in _Essence().visit(ast.parse(file.read_bytes(), str(file))).body:
        for name, part in _definitions(node, is_ours=file.is_relative_to(_SOURCE)):
            found[name].append(_Statement(ast.unparse(part), [*_uses(part, file)]))
    return dict(found)


def _definitions(node: ast.stmt, is_ours: bool) -> Iterator[tuple[str, ast.stmt]]:
    """Only our own imports, classes and constants are known to have no other effect."""
    if isinstance(node, ast.FunctionDef) or (is_ours and isinstance(node, ast.ClassDef)):
        yield node.name, node
    elif is_ours and isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, ast.ImportFrom(node.module, [alias], node.level)
    elif is_ours and isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = (each for target in targets for each in ast.walk(target))
        yield from ((each.id, node) for each in names if isinstance(each, ast.Name))
    else:
        yield "", node


def _uses(statement: ast.stmt, file: Path) -> Iterator[Place]:
    folders = [_SOURCE, Path()]
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield file, node.id
        elif isinstance(node, ast.Import):
            yield from ((found, None) for a in node.names if (found := _find(a.name, folders)))
        elif isinstance(node, ast.ImportFrom) and node.module:
            for name in (alias.name for alias in node.names):
                if found := _find(f"{node.module}.{name}", folders):
                    yield found, None
                elif found := _find(node.module, folders):
                    yield found, None if name == "*" else name


class _Essence(ast.NodeTransformer):
    """Takes out what cannot change a result."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        """Any constant that stands alone is a docstring, also below an attribute."""
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        kind = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return ast.Raise(kind and ast.Constant(ast.unparse(kind)))

    def visit_If(self, node: ast.If) -> ast.AST | None:
        return None if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        for field in "annotation", "returns":
            if getattr(node, field, None):
                setattr(node, field, ast.Constant(...))
        return super().generic_visit(node)
