"""The Draw page: a visitor's digits, and a network's mistakes."""
