"""Fingerprints of library code, because Snakemake does not see what a script imports."""

import ast
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

_SOURCE = Path(__file__).parents[3]
# These list all methods and compute nothing: adding a method must not rerun the others.
_LISTINGS = {"puprior", "puprior.estimators.registry"}


def fingerprint(*files: Path, without: Iterable[str] = ()) -> str:
    """Hash the files and all of puprior that they import, but for the modules in ``without``.

    Comments, docstrings and layout do not count.
    """
    skipped = {file for module in without for file in module_files(module)}
    seen: set[Path] = set()
    pending = list(files)
    while pending:
        if (file := pending.pop()) not in seen and file not in skipped:
            seen.add(file)
            pending += _read(file)[1]
    return sha256("".join(sorted(_read(file)[0] for file in seen)).encode()).hexdigest()[:16]


def module_files(module: str) -> list[Path]:
    """The source file of a module or package of puprior; none for any other name."""
    if module in _LISTINGS or not module.startswith("puprior."):
        return []
    stem = _SOURCE.joinpath(*module.split("."))
    return [file for file in (stem.with_suffix(".py"), stem / "__init__.py") if file.is_file()]


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """A file's digest, and the files that it imports."""
    if file.suffix != ".py":
        return sha256(file.read_bytes()).hexdigest(), []
    tree = ast.parse(file.read_bytes())
    modules = []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
        elif isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    imported = [file for module in modules for file in module_files(module)]
    return sha256(ast.unparse(tree).encode()).hexdigest(), imported


def _is_docstring(statement: ast.stmt) -> bool:
    """Any constant that stands alone, so the text below an attribute counts as one too."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
