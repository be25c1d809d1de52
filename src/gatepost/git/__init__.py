"""The one reader of git's plumbing."""
