"""The Train page: the player, its tabs and its files."""
