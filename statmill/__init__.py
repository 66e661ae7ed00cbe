"""Statmill turns an archive of official documents into verified statistical series."""

__version__ = "0.1.0"
