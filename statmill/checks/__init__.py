"""The pipeline's gates and the models' tests, as Dagster asset checks."""
