import subprocess
import sys
from pathlib import Path

import pytest

from puprior.cli import estimate as command
from puprior.cli import main

LINE = "estimate data.csv --label known"


def test_help_imports_nothing_numerical():
    code = (
        "import sys; from puprior.cli import main\n"
        "for name in [[], *([name] for name in main.commands)]:\n"
        "    main([*name, '--help'], standalone_mode=False)\n"
        "print({'numpy', 'pandas', 'pyarrow', 'scipy', 'numba'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.count("Usage:") == 7
    assert output.endswith("set()\n")


def test_every_flag_has_the_help_from_which_the_manual_is_built():
    flags = [p for each in main.commands.values() for p in each.params if p.opts[0][0] == "-"]
    assert len(flags) > 50
    assert [flag.name for flag in flags if not flag.help] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("estimate absent.csv --label known", "does not exist"),
        ("estimate data.csv", "with --label"),
        ("estimate --positives data.csv", "--unlabeled"),
        ("estimate --positives data.csv --unlabeled data.csv", "the same file"),
        ("estimate data.csv --label town", "--positive"),
        (f"{LINE} --drop twon", "Did you mean 'town'"),
        (f"{LINE} --method best", "'distcurve'"),
        (f"{LINE} --seed -1", "--seed"),
        (f"{LINE} --level 95", "--level"),
        (f"{LINE} --jobs 0", "--jobs"),
        (f"{LINE} --score x --method elkan_noto", "or use --method auto"),
        (f"{LINE} --score known", "must all differ"),
        (f"{LINE} --score town", "has no number"),
        (f"{LINE} --encoding klingon", "--encoding"),
        (f"{LINE} --out data.csv", "is a file"),
        (f"{LINE} --out data.csv/below", "is a file"),
        ("fit data.csv --label known --model data.csv", "would be overwritten"),
        ("fit data.csv --label known --model m.pu --kind forst", "Did you mean 'forest'"),
        ("predict data.csv data.csv", "model"),
        ("evaluate data.csv --label known --score x --prior 30", "--prior"),
        ("evaluate data.csv --label known --score x --prior nan", "--prior"),
    ],
)
def test_mistake_exits_with_2_and_a_message(line, message, run, data):
    before = Path("data.csv").read_bytes()
    result = run(line, status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert Path("data.csv").read_bytes() == before


def test_output_folder_may_not_hold_the_input_under_an_outputs_name(run, data):
    Path("data.csv").rename("ranked.csv")
    assert "overwritten" in run("estimate ranked.csv --label known --out .", 2).stderr


def test_own_fault_is_one_line_and_exits_with_1(run, data, monkeypatch):
    monkeypatch.setattr(command, "load", lambda *_: 1 / 0)
    (line,) = run(LINE, status=1).stderr.splitlines()
    assert "ZeroDivisionError" in line
    for line in f"{LINE} --traceback", f"--traceback {LINE}":
        assert "in run_estimate\n" in run(line, status=1).stderr
