"""Reads config.yaml, then the preset, then the command line; checks the result."""

import os
import sys
from pathlib import Path

ROOT = Path(workflow.basedir)

# Jobs run this checkout's library, whose source the rules fingerprint, in any environment.
sys.path.insert(0, str(ROOT / "src"))
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(ROOT / "src"), os.environ.get("PYTHONPATH")])
)


envvars:
    "PYTHONPATH",


from puprior.base.errors import InputError
from puprior.base.startup import collect_garbage_seldom
from puprior.study.planning.config import (
    check_config,
    check_names,
    default_run_name,
    narrow,
    preset_file,
)

# Planning makes many objects and frees few, so frequent garbage collection only slows it down.
collect_garbage_seldom()

OVERRIDES = dict(config)


configfile: ROOT / "config.yaml"


def or_exit(function, *arguments):
    """The function's result. A user's mistake ends the run with its message, and no traceback."""
    try:
        return function(*arguments)
    except InputError as error:
        sys.exit(f"Error: {error}")


configfile: or_exit(preset_file, config["preset"], ROOT / "workflow/presets")


config.update(or_exit(check_config, config, ROOT / "workflow/schemas"))
narrow(config, OVERRIDES)
