"""The SessionStore and SessionFeed services, a class for each kind of resource."""
