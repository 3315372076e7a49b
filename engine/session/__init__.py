"""What pages and commands call: a Session for each person, and the contexts that open them."""
