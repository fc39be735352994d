"""The processes of a running site, and the supervisor that keeps them alive."""
