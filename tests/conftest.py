import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from puprior.base.startup import collect_garbage_seldom

collect_garbage_seldom()

# No deadline: the first example of a kernel's test pays for its compilation.
settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    """The tests already run on every core."""
    with threadpool_limits(1):
        yield
