"""Generated from protos/afterturn/v1 by `make generate`."""
