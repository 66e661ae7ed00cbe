"""The command line. Commands import their machinery when called, to keep start-up short."""
