"""Fingerprints of library code, because Snakemake does not see what a script imports."""

import ast
import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from puprior.base.errors import InputError

_SOURCE = Path(__file__).parents[3]
# These list all methods and compute nothing: adding a method must not rerun the others.
_LISTINGS = {"puprior", "puprior.prior.registry"}


def fingerprint(*files: Path, without: Iterable[str] = ()) -> str:
    """Hash the files and all of puprior that they import, except the modules in ``without``.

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


def function_fingerprint(reference: str) -> str:
    """Hash a user's "module:function", without importing it.

    The hash covers the module, less the functions that this one never refers to, and the modules
    that it imports from the working folder.
    """
    module, _, name = reference.partition(":")
    file = _find(module, [".", *sys.path])
    if file is None:
        raise InputError(
            f"The module of {reference!r} was not found. Put {module.replace('.', '/')}.py in the "
            "working folder, or install it."
        )
    try:
        body = ast.parse(file.read_bytes(), str(file)).body
        functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        kept = [node for node in body if node not in functions.values()]
        kept += [functions.pop(name)] if name in functions else []
        for node in kept:  # the list grows while it is walked
            names = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
            kept += [functions.pop(each) for each in names if each in functions]
        digest, pending = _digest(ast.Module(kept, []))
        digests = {file: digest}
        for other in pending:
            if (local := _find(other, ["."])) and local not in digests:
                digests[local], imported = _digest(ast.parse(local.read_bytes(), str(local)))
                pending += imported
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}.") from error
    return sha256("".join(digests.values()).encode()).hexdigest()[:16]


def _find(module: str, folders: list[str]) -> Path | None:
    stems = (Path(folder, *module.split(".")) for folder in folders)
    files = (file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py"))
    return next((file for file in files if file.is_file()), None)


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
    digest, modules = _digest(ast.parse(file.read_bytes()))
    return digest, [file for module in modules for file in module_files(module)]


def _digest(tree: ast.AST) -> tuple[str, list[str]]:
    """A digest of the code, and the names of what it imports."""
    modules = []
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _is_docstring(statement)]
        elif isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return sha256(ast.unparse(tree).encode()).hexdigest(), modules


def _is_docstring(statement: ast.stmt) -> bool:
    """Any constant that stands alone, so the text below an attribute counts as one too."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
