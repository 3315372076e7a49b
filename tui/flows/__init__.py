"""Tasks that take several dialogs, such as importing or syncing. Each step returns a request for the next."""
