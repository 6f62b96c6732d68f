"""What a learner's words show: their level, whether they answer the prompt, and their grammar."""
