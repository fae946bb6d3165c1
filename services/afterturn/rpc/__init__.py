"""What every service needs from its transport: dispatch, validation, names, masks and paging."""
