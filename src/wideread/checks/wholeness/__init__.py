"""What a change breaks elsewhere in the project, found with the index of names. None of the project's code runs."""
