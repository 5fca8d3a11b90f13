"""One module a rule: events in, findings out."""
