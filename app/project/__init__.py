"""The SQLite project file and the library of them."""
