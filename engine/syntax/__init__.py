"""From what a player types to trees."""
