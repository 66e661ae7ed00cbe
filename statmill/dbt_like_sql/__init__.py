"""The warehouse as `.sql` models: reading them, running them in order, and tracing columns."""
