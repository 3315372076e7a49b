"""The three methods behind one interface, and what is built on them."""
