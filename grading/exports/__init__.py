"""Grade files. They hold the released grades or, where there are none, the current ones."""
