"""QThread workers that run jobs and report by signals."""
