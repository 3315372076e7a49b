"""Trains the taste method. This code runs only while a library is compiled or indexed."""
