"""What `reconciler.yml` may say, and how it is read."""
