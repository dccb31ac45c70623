"""A module for each job that `import annoport` exposes."""
