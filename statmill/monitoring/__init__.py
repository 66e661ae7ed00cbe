"""Watching a run: metrics, logs and error tracking."""
