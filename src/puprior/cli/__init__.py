"""The ``puprior`` command."""

from puprior.cli.commands import main

__all__ = ["main"]
