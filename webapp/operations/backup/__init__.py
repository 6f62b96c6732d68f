"""A backup is one zip file that depends on neither the kind of database nor the storage."""
