"""The tags by which runs are told apart and sent to their queue."""

LOCATION_TAG = "statmill/location"
QUEUE_TAG = "statmill/queue"
SETUP_TAG = "statmill/setup"
"""Which of the steward's setups in the ledger a worker is to use. Without it, the latest."""
PRIORITY_TAG = "dagster/priority"
