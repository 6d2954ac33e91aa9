"""The Live layout and the captions window."""
