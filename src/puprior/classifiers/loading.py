"""From a model file back to the classifier that was saved."""

from os import PathLike

from puprior.base.checks import check_choice
from puprior.classifiers.base import PUClassifier, restored
from puprior.classifiers.forest import PUExtraTrees
from puprior.classifiers.model_file import read_model
from puprior.classifiers.network import PUNetwork
from puprior.classifiers.posterior import PosteriorClassifier

_FAMILIES: list[type[PUClassifier]] = [PosteriorClassifier, PUExtraTrees, PUNetwork]
KINDS = {each.kind: each for each in _FAMILIES}


def load(path: str | PathLike[str]) -> PUClassifier:
    """Read a model that ``model.save`` or ``puprior fit`` wrote. No code in the file is run.

    Parameters
    ----------
    path : str or path
        A damaged file, a file of another kind and one from a newer puprior raise ``InputError``.

    Returns
    -------
    PosteriorClassifier, PUExtraTrees or PUNetwork
        Fitted, with its settings and the names of its columns.

    Examples
    --------
    >>> model = puprior.PUExtraTrees(prior=0.3).fit(X, s)
    >>> model.save("model.pu")
    >>> bool((puprior.load("model.pu").predict(X) == model.predict(X)).all())
    True
    """
    with read_model(path) as stored:
        return restored(KINDS[check_choice(stored.kind, "kind of model", KINDS)], stored)
