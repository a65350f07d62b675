"""A live run and its scenes, which several views share."""
