"""A study's report: exported tables in, results and one HTML page out."""
