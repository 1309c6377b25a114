import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

MIRROR = Path(os.environ.get("HARNESS_DATA_MIRROR") or Path(__file__).parents[2] / "shared" / "data").resolve()


@pytest.fixture(scope="session")
def data():
    """The folder of real files and reference outputs."""
    if not MIRROR.is_dir():
        pytest.skip("no reference data: set HARNESS_DATA_MIRROR")
    return MIRROR


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests never touch the user's cache, and read downloads from the mirror, even where it is absent."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARNESS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("HARNESS_DATA_MIRROR", str(MIRROR))
        yield
