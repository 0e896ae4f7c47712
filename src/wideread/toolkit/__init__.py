"""What every tool is made of: its record, its request, and the call that it is given."""
