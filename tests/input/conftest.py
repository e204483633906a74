import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def one_thread():
    """On small tables, a booster's threads only wait for each other."""
    with threadpool_limits(1):
        yield
