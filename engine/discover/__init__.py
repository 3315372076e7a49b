"""Finding films for one person: picks, answers to queries, clusters and filmmakers."""
