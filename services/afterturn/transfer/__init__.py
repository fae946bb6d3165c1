"""Import and export, through the public API only."""
