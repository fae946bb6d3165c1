"""The HTTP/JSON face of the gRPC services."""
