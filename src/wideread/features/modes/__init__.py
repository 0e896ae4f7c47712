"""Creating and saving expert modes."""
