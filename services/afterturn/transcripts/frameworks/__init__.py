"""A reader for each framework's items."""
