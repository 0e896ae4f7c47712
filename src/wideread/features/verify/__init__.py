"""`verify`: the checks on an answer, for a text that anyone wrote."""
