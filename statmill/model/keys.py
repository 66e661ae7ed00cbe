"""Keys made from content."""

from hashlib import blake2b

import msgspec


def digest(*parts: object, length: int = 24) -> str:
    """The same for equal parts, on any machine and in any run."""
    content = msgspec.json.encode(parts, order="deterministic")
    return blake2b(content, digest_size=length // 2).hexdigest()
