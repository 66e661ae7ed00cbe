"""Running the pure stages against a site's store and ledger. It knows nothing of Dagster."""
