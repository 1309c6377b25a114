"""From an experiment to jobs, their execution and their store; the score gate."""
