"""Working through many documents: what is left, in which order, how long it takes, how it went."""
