"""Where fits run: a pool of processes on this machine, or a Dask cluster."""
