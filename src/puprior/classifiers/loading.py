"""From a model file back to the classifier that was saved."""

from os import PathLike
from typing import Any

import numpy as np

from puprior.classifiers.base import PUClassifier, check_choice
from puprior.classifiers.forest import PUExtraTrees
from puprior.classifiers.model_file import read_model
from puprior.classifiers.network import PUNetwork
from puprior.classifiers.posterior import PosteriorClassifier
from puprior.classifiers.reference import Reference
from puprior.data.encoder import Encoder

KINDS: dict[str, Any] = {each.kind: each for each in (PosteriorClassifier, PUExtraTrees, PUNetwork)}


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
        model = KINDS[check_choice(stored.kind, "kind of model", KINDS)](**stored.settings)
        model._adopt(Encoder.from_dict(stored.encoder, stored.n_features))
        width, rates = stored.n_features, stored.arrays.get("rates")
        if rates is not None:
            model._rates = rates.astype(float).reshape(model.encoder_.n_levels)
            width += len(model.encoder_.many_valued)
        model._restore(stored.arrays, width)
        model._reference = Reference.restore(stored.arrays, stored.n_features)
        model.classes_, model.prior_ = np.array([0, 1]), stored.prior
        return model
