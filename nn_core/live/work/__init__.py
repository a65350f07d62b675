"""What runs and holds the work: the scheduler, its workers, the cache, uploads and rooms."""
