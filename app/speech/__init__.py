"""The file job and the live job, as plain Python."""
