from types import SimpleNamespace

import pandas as pd
import pytest

from puprior.base.errors import IN_COMMAND
from puprior.files.reading import Forms
from puprior.files.source import Source, load


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def rows_of():
    """Load a file as the command does, with its wording."""

    def rows_of(path, label="known", **forms):
        loaded = load(Source((path,), label=label), Forms(**forms))
        return SimpleNamespace(frame=pd.concat(loaded.batches()), **vars(loaded.data))

    token = IN_COMMAND.set(True)
    yield rows_of
    IN_COMMAND.reset(token)
