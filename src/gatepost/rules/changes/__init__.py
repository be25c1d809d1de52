"""Rules that judge changed files. The catalogue says which files reach which."""
