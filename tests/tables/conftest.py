import pytest

from puprior.tables.inputs import Forms, Source, load


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def rows_of():
    def rows_of(path, label="known", **forms):
        return load(Source((path,), label=label), Forms(**forms))

    return rows_of
