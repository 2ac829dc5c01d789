"""The database: the one place that imports SQLAlchemy."""
