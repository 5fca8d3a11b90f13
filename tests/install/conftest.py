from tests.integrations.conftest import published

__all__ = ["published"]
