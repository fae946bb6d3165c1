"""Does the work of runs. Any number of workers share one queue, and none is special."""
