"""The Train page's own widgets."""
