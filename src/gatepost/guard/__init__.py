"""What an agent may do with a tool, and what it is shown afterwards."""
