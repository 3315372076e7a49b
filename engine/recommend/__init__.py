"""The three recommendation methods behind one interface, and the features built on them."""
