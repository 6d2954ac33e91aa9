"""Word times: Whisper's forward pass as a ggml graph, and the path through its attention."""
