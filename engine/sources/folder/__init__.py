"""The source that is a folder of video files."""
