from functools import partial

import pytest


@pytest.fixture
def shop(project):
    return project.write(
        {"shop/cart.py": "def total(items):\n    return sum(items)\n", "docs/a.md": "Prose.\n"}
    )


@pytest.fixture
def create(shop):
    return partial(shop.call, "create_analysis_mode", expertiseHint="An expert on rounding")


@pytest.fixture
def refused(shop):
    return partial(shop.error, "create_analysis_mode", expertiseHint="An expert on rounding")
