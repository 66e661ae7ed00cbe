"""One dynamic partition for each document of a site, keyed by its id."""

from collections.abc import Sequence

import dagster as dg


def document_partitions(location: str) -> dg.DynamicPartitionsDefinition:
    return dg.DynamicPartitionsDefinition(name=_name(location))


def add_partitions(instance: dg.DagsterInstance, location: str, ids: Sequence[str]) -> None:
    instance.add_dynamic_partitions(_name(location), ids)


def _name(location: str) -> str:
    return f"{location}_documents"
