"""What can be fitted: the built-in methods, plug-ins, and the recipes that a config makes of them."""
