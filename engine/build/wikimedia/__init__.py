"""Fetching facts and posters from Wikidata and Wikipedia, within their limits and the user's consent."""
