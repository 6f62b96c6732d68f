"""The files that Hearken reads and writes."""
