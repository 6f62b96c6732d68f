"""Reports for people to read: `content` says what is in one, and `pdf` and `case_note` write it."""
