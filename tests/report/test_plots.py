import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import puprior
from puprior.base.errors import InputError
from tests.samples import gaussians, stated

X, S, _ = gaussians(0.25, 100, 400)
CURVE = np.arange(400.0)


def full(scores=X[:, 0], **changes):
    share = {"alpha": 0.25, "interval": (0.2, 0.3), "upper_bound": 0.35, "make_curve": CURVE.copy}
    return stated(S == 1, scores, **share | changes)


BARE, FULL = stated(S == 1, method="km2", alpha=0.25), full()


@pytest.mark.parametrize("method", puprior.METHODS)
def test_every_methods_title_and_answer_are_shown(method):
    top = puprior.plot(stated(S == 1, method=method, alpha=0.25)).axes[0]
    assert "25.0% of the 400 unlabeled rows are positive: 100 hidden" in top.get_title("left")
    assert top.patches[1].get_width() == 0.25


def test_a_panel_is_drawn_for_each_thing_that_the_method_has():
    results = BARE, full(make_curve=None), full(scores=None), FULL
    assert [len(puprior.plot(result).axes) for result in results] == [1, 2, 2, 3]


def test_the_panels_show_the_results_own_numbers():
    _, curve, scores = puprior.plot(FULL).axes
    x, y = curve.lines[0].get_data()
    np.testing.assert_allclose(y, 400 * x - 0.5)
    assert curve.lines[1].get_xdata()[0] == 0.25
    unlabeled, hidden, known = (patch.get_data().values.sum() for patch in scores.patches)
    assert (known, unlabeled) == pytest.approx((1, 1))
    assert 0.18 < hidden <= 0.25


def test_the_curve_is_enlarged_where_a_rare_class_bends_it():
    rare = full(alpha=0.01, interval=(0.005, 0.02))
    assert [puprior.plot(e).axes[1].get_xlim()[1] for e in (FULL, rare)] == pytest.approx([1, 0.12])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_constant_scores_and_extreme_answers_render(alpha):
    flat = full(alpha=alpha, scores=np.full(500, 1e20), make_curve=np.zeros(400).copy)
    assert puprior.plot(flat)._repr_png_().startswith(b"\x89PNG")


def test_it_draws_on_a_given_figure():
    figure = Figure()
    assert puprior.plot(FULL, figure) is figure
    assert len(figure.axes) == 3


def test_something_else_than_an_estimate_is_refused():
    with pytest.raises(InputError, match="result of estimate_prior, not a float"):
        puprior.plot(0.25)


def test_pyplot_is_never_imported():
    code = "import sys, puprior.report.plots; sys.exit('matplotlib.pyplot' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_callers_own_method_is_named():
    def half(values, labeled, seed):
        return 0.5

    top = puprior.plot(puprior.estimate_prior_from_scores(X[:, 0], S, half)).axes[0]
    assert top.get_title("left").startswith("By half, which gives no range, 50.0%")
