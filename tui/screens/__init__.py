"""The seven screens, and the few that open from them. Each says what to show; the widgets draw it."""
