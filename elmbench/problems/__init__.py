"""Tables, streams and series. Each says how its data are split, what a method gets, and how that is tested."""
