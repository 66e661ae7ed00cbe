"""Sensors. Each asks the ledger what is due, and starts a run for it."""
