"""How files are written. Whatever goes to a path that a user chose goes through `writer.Writer`."""
