"""A user's own functions: calling them, checking them, and making parts of them."""
