from tests.support.command import afterturn

__all__ = ["afterturn"]
