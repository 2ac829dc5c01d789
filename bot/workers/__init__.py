"""Heavy jobs run in warm processes, shared fairly, so that the event loop stays free."""
