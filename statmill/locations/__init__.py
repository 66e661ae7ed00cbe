"""The two code locations, the factory that builds them, and runs of them in this process."""
