"""What `hearken bench review` runs: the review desk, driven in Chromium."""
