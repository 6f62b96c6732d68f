"""The Celery worker: it claims a job, runs the models in a child process and stores the result."""
