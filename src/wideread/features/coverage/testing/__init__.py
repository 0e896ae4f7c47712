"""What a project's tests miss, and what is wrong with them. None of them is run."""
