"""One diary on several machines, through a shared folder; and following a Letterboxd feed."""
