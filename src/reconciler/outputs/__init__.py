"""Taking published results out of the workspace, into a folder that the user names."""
