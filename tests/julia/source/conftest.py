from tests.support.upstream import server  # noqa: F401
