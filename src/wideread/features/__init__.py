"""What wideread can do. Each feature has its tool records, its logic, its prompt and its rendering."""
