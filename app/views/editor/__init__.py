"""The editor: the Subtitles and Transcript layouts of one document."""
