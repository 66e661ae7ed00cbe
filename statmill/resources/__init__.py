"""What the stages stand on: store, ledger, warehouse and parser pool. No stage logic."""
