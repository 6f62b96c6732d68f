"""Counting by ear: what a key press meant, and what a listener has to hear."""
