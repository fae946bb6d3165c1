"""The MemoryPipeline service, a class for each kind of resource."""
