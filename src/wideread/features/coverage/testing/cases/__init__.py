"""The tests in one file, as its syntax shows them."""
