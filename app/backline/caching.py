"""A `cached_property` that keeps no other object waiting.

Until Python 3.12, the standard one holds a lock that all instances of the class share. One
repository's stalled fetch would then stop the jobs of every other.
"""

import functools
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))
