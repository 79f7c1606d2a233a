"""The game in which a class plays the agents from their phones."""
