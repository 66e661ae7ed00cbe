"""The web pages. They only show and pass on: the work is in `review` and `pipeline`."""
