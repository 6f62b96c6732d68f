"""What `hearken bench review` runs: a made-up sample, reviewed in Chromium by a script."""
