"""What stands between a socket and a view."""
