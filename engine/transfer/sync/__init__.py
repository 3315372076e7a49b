"""One diary on several machines, through a folder that another program keeps in sync."""
