"""Numbers about code: lines, functions, duplicated blocks and churn."""
