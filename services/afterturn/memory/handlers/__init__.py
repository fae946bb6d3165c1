"""The MemoryStore service, a class for each kind of resource."""
