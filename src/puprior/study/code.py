"""Fingerprints of library code, because Snakemake does not see what a script imports."""

import ast
from functools import cache
from hashlib import sha256
from pathlib import Path

_SOURCE = Path(__file__).parents[2]
# These list all methods and compute nothing: adding a method must not rerun the others.
_LISTINGS = {"puprior", "puprior.estimators.registry"}


def fingerprint(*files: Path) -> str:
    """Hash the files and all of puprior that they import. Comments and layout do not count."""
    seen: set[Path] = set()
    pending = list(files)
    while pending:
        if (file := pending.pop()) not in seen:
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
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    imported = [file for module in modules for file in module_files(module)]
    return sha256(ast.unparse(tree).encode()).hexdigest(), imported
