"""Documents cut into chunks, the index of a release, and finding things in it."""
