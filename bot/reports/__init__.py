"""The heavy half of commands, which runs in a worker or in the terminal."""
