"""Documents as Dagster partitions."""
