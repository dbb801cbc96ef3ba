import pandas as pd
import pytest
from click.testing import CliRunner

from puprior.cli import main
from tests.cli.sheets import ROWS, fill
from tests.samples import gaussians


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line in an empty folder, and check how it ends."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        result = CliRunner().invoke(main, line.split())
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def data(tmp_path):
    """data.csv, with 60 positives among 200 unlabeled rows; the frame also has the ``truth``."""
    X, s, y = gaussians(alpha=0.3, n_labeled=100, n_unlabeled=200)
    frame = pd.DataFrame(
        {
            "id": [f"{at:05d}" for at in range(len(s))],
            "x": X[:, 0].round(3),
            "y": X[:, 1].round(3),
            "town": ["Bonn", "Graz", "Lyon"] * 100,
            "known": s,
        }
    )
    frame.to_csv(tmp_path / "data.csv", index=False)
    return frame.assign(truth=y)


@pytest.fixture
def sheet(run, data):
    """sheet.csv, a filled audit of 40 rows."""
    run(f"audit {ROWS} --size 40 --out sheet.csv")
    return fill(data)
