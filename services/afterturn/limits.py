"""Limits that belong to no single field. The protos hold those that do."""

MIB = 1 << 20

BODY_BYTES = 32 * MIB
# A stalled upload must not keep its place among the requests in progress.
BODY_SECONDS = 60
ITEM_BYTES = 16 * MIB
ITEM_DEPTH = 200
# How many of an entry's lines become facts and are searched. A megabyte can hold half a million, which as rows would
# take minutes to write and gigabytes to index.
FACT_LINES = 10_000
# Under the 4 MiB that a gRPC client reads by default.
PAGE_BYTES = 3 * MIB
