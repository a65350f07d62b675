"""A run in progress, and the data for drawing it. Several views share these."""
