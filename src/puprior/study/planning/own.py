"""The config's section ``own``: users' files, turned into arguments of the ``puprior`` command."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from puprior.base.errors import InputError
from puprior.base.files import parts_of
from puprior.cli.commands import estimate, fit, predict
from puprior.study.planning.config import check_names

_RENAMED = {"data": "file", "score": "score_column"}
_SET_BY_WORKFLOW = {"out", "as_json", "jobs", "traceback"}
_KEYS = {
    _RENAMED.get(str(option.name), str(option.name)): option
    for option in estimate.params
    if option.name not in _SET_BY_WORKFLOW
}
_MODEL_KEYS = {option.name: option for option in (*fit.params, *predict.params)}
_KEYS |= {name: _MODEL_KEYS[name] for name in ("kind", "prior", "adjust")}


@dataclass(frozen=True)
class Case:
    """One entry: its settings by the keys of the config, and the files to score, if any."""

    settings: Mapping[str, Any]
    later: Path | None

    def line(self, command: click.Command) -> list[str]:
        """The arguments that ``command`` takes. No shell reads them."""
        taken, words = {option.name for option in command.params}, []
        for key, given in self.settings.items():
            option = _KEYS[key]
            if option.name not in taken or (key == "file" and command is predict):
                continue
            for value in given if isinstance(given, list) else [given]:
                if key == "file":
                    words.append(f"./{value}" if str(value).startswith("-") else str(value))
                elif getattr(option, "is_flag", False):
                    words += option.opts[:1] * (str(value).lower() == "true")
                else:
                    words.append(f"{option.opts[0]}={value}")
        return words

    def inputs(self) -> list[Path]:
        keys = ("file", "positives", "unlabeled", "audit")
        paths = (Path(self.settings[key]) for key in keys if key in self.settings)
        return [file for path in paths for file in files_in(path).values()]

    def parts(self) -> dict[str, Path]:
        """What to score, by the name of the CSV file that each one's scores go to.

        A folder with subfolders such as ``country=fr`` stays whole, since their names hold columns.
        """
        files = files_in(self.later) if self.later else {}
        if self.later and any("=" in name.rpartition("/")[0] for name in files):
            files = {self.later.resolve().name: self.later}
        # Snakemake splits a cluster job's wildcards at every comma.
        return {
            name.replace(",", "%2C").removesuffix(".csv") + ".csv": f for name, f in files.items()
        }

    @property
    def takes_estimated_prior(self) -> bool:
        """Whether ``fit`` must be given the estimate, since it lacks an option that was used."""
        special = {"method", "noisy"} & set(self.settings)
        return bool(special) and "prior" not in self.settings


def read_own(section: Mapping[str, Mapping[str, Any]], seed: int) -> dict[str, Case]:
    """Raises for a key or a value that the command would refuse."""
    cases = {}
    for name, entry in section.items():
        settings: dict[str, Any] = {"seed": seed}
        settings |= {key.replace("-", "_"): value for key, value in entry.items()}
        later = settings.pop("score", None)
        check_names(f"key of own.{name}", settings, [*_KEYS, "score"])
        if later is not None and not (Path(later).exists() and files_in(Path(later))):
            raise InputError(
                f"own.{name}.score names the later files to score, but {later!r} holds none. "
                "For a column of scores, use score_column."
            )
        if later is not None and "score_column" in settings:
            raise InputError(f"own.{name} cannot score later files from a score_column alone.")
        if not {"file", "positives"} & set(settings):
            raise InputError(f"own.{name} needs a `file`, or `positives` and `unlabeled`.")
        cases[name] = Case(settings, Path(later) if later else None)
        try:
            estimate.make_context("estimate", cases[name].line(estimate))
        except click.ClickException as error:
            raise InputError(f"own.{name}: {error.format_message()}") from error
    return cases


def files_in(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {path.name: path}
    return {part.as_posix(): path / part for part in parts_of(path)}
