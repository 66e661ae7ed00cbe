"""What analysts ask of a release. Pages, exports and the Python API all read it through here."""
