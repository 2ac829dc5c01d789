"""The Discord bot and its terminal twin. Nothing in here is a public Python interface."""
