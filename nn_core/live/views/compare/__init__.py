"""The Compare page: sweeps and pinned runs."""
