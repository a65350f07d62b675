"""Reading and writing links, and the forms that edit them."""
