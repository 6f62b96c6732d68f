"""`hearken bench scale`: a large made-up clinic's pages, on a PostgreSQL that is thrown away."""
