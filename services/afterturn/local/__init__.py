"""Everything on one machine: `afterturn up` and `afterturn demo`."""
