"""Coding agents: their protocols and settings. These translate and never decide."""
