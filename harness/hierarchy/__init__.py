"""Average linkage and the dynamic tree cut."""
