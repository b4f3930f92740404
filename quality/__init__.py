"""Great Expectations suites made from the table declarations, and their Data Docs."""
