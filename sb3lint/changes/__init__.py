"""Telling new findings from known ones, by a baseline file or a git revision."""
