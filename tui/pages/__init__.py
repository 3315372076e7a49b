"""The app's screens, and the pages that open from them. A page says what to show and what its keys do."""
