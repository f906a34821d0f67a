"""Noticing that something is the same as before without keeping a copy of it."""

import hashlib
import json


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:32]
