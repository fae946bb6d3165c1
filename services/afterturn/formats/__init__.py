"""Text formats that more than one part of Afterturn reads."""
