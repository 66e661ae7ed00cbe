"""Outside models and services, and the rules that every call to one obeys.

A `Gateway` holds the providers that a batch may use. Importing this package loads no SDK.
"""

from statmill.providers.exchange import Answer, Fault, Question, RemoteError
from statmill.providers.gateway import Gateway, current_gateway
from statmill.providers.options import Policy, ProviderOptions
from statmill.providers.provider import Provider

__all__ = [
    "Answer",
    "Fault",
    "Gateway",
    "Policy",
    "Provider",
    "ProviderOptions",
    "Question",
    "RemoteError",
    "current_gateway",
]
