"""HTTP requests and resumable downloads."""
