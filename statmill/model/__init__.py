"""The frozen types that the stages exchange. Nothing here imports the rest of Statmill.

The store serializes these types by field name. A new field needs a default, so that what is
already stored still opens.
"""
