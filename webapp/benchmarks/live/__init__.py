"""`hearken bench live`: the wait after Stop, and the count that taps in the room give."""
