"""What the importer needs to know about media servers, whose viewings come from `engine.sources.history`."""

SOURCES = ("Jellyfin", "Emby", "Plex", "Kodi")
