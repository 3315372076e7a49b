"""The words that people use for a country's films."""

import numpy as np

from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex

_COUNTRIES = """
    american usa us america: United States; british uk britain england scottish welsh: United Kingdom; irish: Ireland;
    canadian: Canada; australian aussie: Australia; kiwi: New Zealand; mexican: Mexico; brazilian: Brazil;
    argentine argentinian: Argentina; chilean: Chile; colombian: Colombia; cuban: Cuba; french: France;
    german: Germany; italian: Italy; spanish: Spain; portuguese: Portugal; dutch: Netherlands; belgian: Belgium;
    swiss: Switzerland; austrian: Austria; swedish: Sweden; danish: Denmark; norwegian: Norway; finnish: Finland;
    icelandic: Iceland; polish: Poland; czech: Czech; hungarian: Hungary; romanian: Romania; greek: Greece;
    turkish: Turkey; russian: Russia; soviet ussr: Soviet Union; ukrainian: Ukraine; iranian: Iran; israeli: Israel;
    egyptian: Egypt; nigerian: Nigeria; senegalese: Senegal; indian bollywood: India; chinese: China;
    taiwanese: Taiwan; japanese: Japan; korean: South Korea; thai: Thailand; indonesian: Indonesia;
    filipino: Philippines; vietnamese: Vietnam; nordic scandinavian: Sweden, Denmark, Norway, Finland, Iceland;
    asian: Japan, South Korea, China, Hong Kong, Taiwan, Thailand, Indonesia
"""
COUNTRIES_OF = {
    word: tuple(countries.strip().split(", "))
    for names, countries in (entry.split(":") for entry in _COUNTRIES.split(";"))
    for word in names.split()
}


def from_place(fact_index: FactIndex, countries: Array, languages: Array) -> Array:
    """Which films were made in one of the countries, or have one of the languages as their main one."""
    return np.asarray(
        (fact_index.countries.strengths(countries) > 0) | (fact_index.languages.strengths(languages) >= 1)
    )


def countries_meant(fact_index: FactIndex, text: str, *, unfinished: bool = False) -> Array:
    """The numbers of the countries that a name, an adjective or a region means."""
    names = fact_index.countries.names
    if countries := COUNTRIES_OF.get("".join(words(text))):
        return np.concatenate([names.having(country, whole=False) for country in countries])
    found = names.meant(text, unfinished=unfinished)
    # Also match whole words, so that "United States" finds "United States of America".
    return np.concatenate([found, names.having(text, whole=True)])
