"""What Gatepost remembers: versioned, locked and written atomically."""
