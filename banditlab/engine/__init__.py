"""The one loop behind replay and simulation: all the runs of a batch move in lock step."""
