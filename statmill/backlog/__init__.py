"""The backlog of documents: the steward's inventory."""
