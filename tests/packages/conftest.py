from tests.dependencies.conftest import home

__all__ = ["home"]
