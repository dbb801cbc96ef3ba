from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from puprior import METHODS
from puprior.study.planning.config import check_config, default_run_name, narrow, preset_file
from puprior.study.planning.variants import read_variants

ROOT = Path(__file__).parents[2]
PRESETS = ROOT / "workflow/presets"


def configured(**overrides):
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    update_config(config, overrides)
    config = check_config(config, ROOT / "workflow/schemas")
    read_variants(config)
    return config


@pytest.mark.parametrize("preset", sorted(file.stem for file in PRESETS.iterdir()))
def test_every_preset_is_valid(preset):
    settings = yaml.safe_load(preset_file(preset, PRESETS).read_text())
    assert set(configured(**settings)) == set(configured())


def test_the_papers_tables_have_every_method_but_those_of_the_bias_study():
    assert set(METHODS) - set(configured()["methods"]) == {"pulscar", "pulsnar", "sar_em"}


def test_distcurves_variants_get_their_network_unless_they_bring_weights():
    variants = read_variants(configured(options={"distcurve_multi": {"weights": "mine.npz"}}))
    expected = {"distcurve": "large", "distcurve_raw_space": "space", "distcurve_multi": None}
    assert {name: variants[name].network for name in expected} == expected
    assert variants["km2"].network is None


def test_strings_from_the_command_line_get_their_types():
    config = configured(
        datasets="pima",
        training={
            "schedule": {"learning_rate": "1e-4", "anneal": "true"},
            "small": {"hidden": ["8"]},
        },
        options={"elkan_noto": {"weighted": "false", "variant": "e2"}},
    )
    assert config["datasets"] == ["pima"]
    assert config["training"]["schedule"].items() >= {"learning_rate": 1e-4, "anneal": True}.items()
    assert config["training"]["small"]["hidden"] == [8]
    assert config["options"]["elkan_noto"] == {"weighted": False, "variant": "e2"}


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"repeets": 3}, "'repeets'. Did you mean 'repeats'. Valid choices: .*datasets"),
        ({"training": {"schedule": {"epoch": 3}}}, "config.training.schedule 'epoch'.*'epochs'"),
        ({"methods": ["distcurve", "km3"]}, "method 'km3'.*Valid choices: .*dedpul"),
        ({"sweep": {"methods": ["tyce"]}}, "Did you mean 'tice'"),
        ({"options": {"elkan_noto": {"varient": "e1"}}}, "Did you mean 'variant'"),
        ({"variants": {"mine": {"method": "bbf"}}}, "Did you mean 'bbe'"),
        ({"variants": {"bbe": {"method": "bbe"}}}, "has a method's name"),
        ({"repeats": 0}, "'repeats': 0 is less than the minimum"),
        ({"network": "shiped"}, "'trained', 'shipped'"),
        ({"run_name": "../elsewhere"}, "'run_name'"),
    ],
)
def test_a_mistake_is_named(overrides, message):
    with pytest.raises(ValueError, match=message):
        configured(**overrides)


def test_a_misspelt_preset_is_named():
    with pytest.raises(ValueError, match="Did you mean 'demo'"):
        preset_file("dmeo", PRESETS)


def test_only_overrides_that_change_the_tables_rename_the_run():
    assert default_run_name({"preset": "demo", "mirror": "somewhere"}) == "default"
    assert len({"default", default_run_name({"repeats": 5}), default_run_name({"repeats": 6})}) == 3


def narrowed(**overrides):
    narrow(config := configured(**overrides), overrides)
    return config


def test_a_subset_holds_in_every_study_that_is_given_no_list_of_its_own():
    config = narrowed(
        datasets=["wine", "mnist"], methods=["auto", "km2"], bias={"natural": ["nhanes"]}
    )
    forest, bias, sweep = (config[name] for name in ("forest", "bias", "sweep"))
    assert (sweep["datasets"], sweep["methods"]) == (["wine"], ["auto", "km2"])
    assert forest["datasets"] == forest["robustness"]["datasets"] == ["mnist"]
    assert forest["importance"]["maps"] + forest["importance"]["ranking"] == ["mnist"]
    assert (bias["datasets"], bias["synthetic"], bias["natural"]) == (["wine"], [], ["nhanes"])
    assert bias["methods"] == ["auto", "auto_named", "auto_search"]


def test_one_more_set_beside_the_papers_is_no_subset():
    assert narrowed(datasets=["paper", "digits"])["forest"] == configured()["forest"]
