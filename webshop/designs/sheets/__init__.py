"""A questionnaire's scales as a spreadsheet, with a row for each statement."""
