"""The import ledger: what earlier imports said, so that importing again adds no duplicates and undoes no deletions."""
