"""Label outside text as data on its way to an agent."""
