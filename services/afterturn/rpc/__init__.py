"""What handlers need from the protos: the list of methods, validation, names, masks and paging."""
