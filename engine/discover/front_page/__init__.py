"""For you as a page of short sections."""
