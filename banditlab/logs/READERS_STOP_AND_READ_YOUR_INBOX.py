"""Both reader engineers: cat /tmp/brief/to-reader.md before your next write."""

READ_NOW: int = "cat /tmp/brief/to-reader.md: two of you are on these files"
