"""Runs the dbt project over the raw store and publishes its marts."""
