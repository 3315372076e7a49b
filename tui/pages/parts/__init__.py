"""What pages are built from: the two base classes, and the parts that a page owns."""
