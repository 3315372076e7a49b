"""The import ledger: what earlier imports said, so that importing again doubles nothing and revives nothing."""
