"""`hearken bench exports`: every list and export of a large made-up clinic."""
