from tests.features.dependencies.conftest import home

__all__ = ["home"]
