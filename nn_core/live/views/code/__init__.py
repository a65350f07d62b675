"""The Code page's answers."""
