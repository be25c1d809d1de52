"""Putting Gatepost in place and taking it out."""
