"""Nothing is lost or exposed on the way out, however the run ends."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import puprior
from puprior.cli import outputs
from puprior.files.keeping import RECORD

LINE = "estimate data.csv --label known --score x --out r"
COMMAND = [sys.executable, "-m", "puprior"]


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_the_files_are_written_though_nobody_reads_what_is_printed(run, data):
    reader, writer = os.pipe()
    os.close(reader)
    line = ["estimate", "data.csv", "--label", "known", "--out", "r"]
    subprocess.run([*COMMAND, *line], stdout=writer, stderr=writer, check=False)
    os.close(writer)
    assert set(contents("r")) == {*outputs.FILES, RECORD}


def test_printing_to_a_disk_that_fills_is_an_error(run, data):
    run("fit data.csv --label known --prior 0.3 --kind forest --model m.pu")
    # Room for all but the last bytes: only one write is cut short, and none fails outright.
    room = len(run("predict m.pu data.csv").stdout_bytes) - 10
    code = f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room}))\n"
    code += "from puprior.cli import main; main(['predict', 'm.pu', 'data.csv'])"
    with Path("scored.csv").open("wb") as file:
        done = subprocess.run(
            [sys.executable, "-u", "-c", code], stdout=file, stderr=subprocess.PIPE
        )
    assert Path("scored.csv").stat().st_size == room
    assert done.returncode != 0
    assert b"too large" in done.stderr


@pytest.mark.parametrize(
    ("fault", "status"), [(lambda: 1 / 0, 1), (lambda: os.kill(os.getpid(), signal.SIGTERM), 143)]
)
def test_a_rerun_that_fails_leaves_the_old_files_and_no_other(
    run, data, monkeypatch, fault, status
):
    run(LINE)
    before = contents("r")
    monkeypatch.setattr(outputs, "csv_lines", lambda _: fault())
    run(f"{LINE} --level 0.5", status)
    assert contents("r") == before


def test_a_private_file_stays_private_and_a_link_is_followed(run, data):
    Path("r").mkdir()
    Path("r/ranked.csv").touch(0o600)
    Path("r/estimate.json").symlink_to("../kept.json")
    run(LINE)
    assert Path("r/ranked.csv").stat().st_mode & 0o777 == 0o600
    assert Path("r/estimate.json").is_symlink()
    assert '"alpha"' in Path("kept.json").read_text()


def test_a_table_may_come_through_a_pipe(run, data):
    line = "evaluate /dev/stdin --label known --score x --prior 0.3"
    piped = subprocess.check_output([*COMMAND, *line.split()], input=Path("data.csv").read_bytes())
    assert piped.decode() == run(line.replace("/dev/stdin", "data.csv")).stdout


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    shutil.copy(Path(puprior.__file__).parent / "base/kernels.py", tmp_path)
    code = "from kernels import kernel\n@kernel()\ndef twice(x): return 2 * x\nprint(twice(21))"
    (tmp_path / "program.py").write_text(code)
    # Files in place of the two cache folders stop even root.
    (tmp_path / "__pycache__").touch()
    environment = {"HOME": str(tmp_path / "program.py")}
    printed = subprocess.check_output([sys.executable, "program.py"], cwd=tmp_path, env=environment)
    assert printed == b"42\n"
