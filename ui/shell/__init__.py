"""What every page has: the frame, the address, the views and the server that answers them."""
