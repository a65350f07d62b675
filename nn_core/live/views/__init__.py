"""The answers, in a folder for each page. No folder imports another."""
