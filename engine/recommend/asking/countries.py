"""The words that people use for a country's films."""

import numpy as np

from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.fact_index import FactIndex
from engine.recommend.asking.vocabulary import genre_meant, listed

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
    peruvian: Peru; moroccan: Morocco; kenyan: Kenya; lebanese: Lebanon; palestinian: Palestin; serbian: Serbia;
    pakistani: Pakistan; malaysian: Malaysia; estonian: Estonia; bulgarian: Bulgaria; uruguayan: Uruguay;
    georgian: Georgia; armenian: Armenia; croatian: Croatia; bosnian: Bosnia; slovak: Slovakia; latvian: Latvia;
    lithuanian: Lithuania; yugoslav yugoslavian: Yugoslavia; algerian: Algeria; tunisian: Tunisia; malian: Mali;
    ghanaian: Ghana; ethiopian: Ethiopia; syrian: Syria; iraqi: Iraq; saudi: Saudi Arabia; afghan: Afghanistan;
    bangladeshi: Bangladesh; nepali: Nepal; mongolian: Mongolia; kazakh: Kazakhstan; cambodian: Cambodia;
    singaporean: Singapore; venezuelan: Venezuela; bolivian: Bolivia; guatemalan: Guatemala; jamaican: Jamaica;
    filipino: Philippines; vietnamese: Vietnam; nordic scandinavian: Sweden, Denmark, Norway, Finland, Iceland;
    asian: Japan, South Korea, China, Hong Kong, Taiwan, Thailand, Indonesia
"""
_EASTERN_EUROPE = """Poland, Czech, Slovakia, Hungary, Romania, Bulgaria, Russia, Soviet Union, Ukraine, Belarus,
    Estonia, Latvia, Lithuania, Georgia"""
_BALKANS = "Yugoslavia, Serbia, Croatia, Bosnia, Slovenia, Macedonia, Montenegro, Kosovo, Albania"
_NORTH_AFRICA = "Egypt, Morocco, Algeria, Tunisia, Libya, Sudan"
_WEST_AFRICA = "Senegal, Nigeria, Ghana, Mali, Burkina Faso, Mauritania, Ivory Coast, Ivoire, Benin, Gambia, Cameroon"
_EAST_AFRICA = "Kenya, Ethiopia, Uganda, Rwanda, Tanzania, Somalia, Madagascar, Mozambique"
_SUB_SAHARA = f"""{_WEST_AFRICA}, {_EAST_AFRICA}, South Africa, Chad, Angola, Congo, Zambia, Zimbabwe, Botswana,
    Lesotho, Namibia"""
_SOUTH_AMERICA = "Argentina, Brazil, Chile, Colombia, Peru, Uruguay, Venezuela, Paraguay, Bolivia, Ecuador"
_CARIBBEAN = "Cuba, Jamaica, Haiti, Dominican Republic, Puerto Rico, Trinidad"
_CENTRAL_AMERICA = "Mexico, Guatemala, Costa Rica, Panama, Nicaragua, Honduras, El Salvador"
_ARABIA = "Lebanon, Palestin, Jordan, Syria, Iraq, Saudi Arabia, United Arab Emirates, Qatar, Kuwait, Yemen"
_EAST_ASIA = "Japan, Korea, China, Hong Kong, Taiwan, Mongolia"
_SOUTH_ASIA = "India, Pakistan, Bangladesh, Sri Lanka, Nepal, Bhutan, Afghanistan"
_SOUTHEAST_ASIA = "Thailand, Indonesia, Philippines, Vietnam, Malaysia, Singapore, Cambodia, Laos, Myanmar"
_REGIONS = f"""
    africa: {_NORTH_AFRICA}, {_SUB_SAHARA}; subsaharanafrica: {_SUB_SAHARA}; maghreb: Morocco, Algeria, Tunisia;
    northafrica: {_NORTH_AFRICA}; westafrica: {_WEST_AFRICA}; eastafrica: {_EAST_AFRICA};
    southamerica: {_SOUTH_AMERICA}; centralamerica: {_CENTRAL_AMERICA}; caribbean: {_CARIBBEAN};
    latinamerica: {_SOUTH_AMERICA}, {_CENTRAL_AMERICA}, {_CARIBBEAN};
    middleeast: {_ARABIA}, Egypt, Iran, Israel, Turkey; arab arabworld: {_ARABIA}, {_NORTH_AFRICA};
    asia: {_EAST_ASIA}, {_SOUTHEAST_ASIA}, {_SOUTH_ASIA}; eastasia: {_EAST_ASIA}; southasia: {_SOUTH_ASIA};
    oceania australasia: Australia, New Zealand, Fiji, Samoa, Papua New Guinea, Vanuatu;
    centralasia: Kazakhstan, Uzbekistan, Kyrgyzstan, Tajikistan, Turkmenistan, Afghanistan, Mongolia;
    southeastasia: {_SOUTHEAST_ASIA}; scandinavia: Sweden, Denmark, Norway, Finland, Iceland;
    centraleurope: Poland, Czech, Slovakia, Hungary, Austria, Slovenia; baltic baltics: Estonia, Latvia, Lithuania;
    easterneurope easteurope: {_EASTERN_EUROPE}, {_BALKANS}; balkan balkans: {_BALKANS}, Greece, Bulgaria;
    europe: {_EASTERN_EUROPE}, {_BALKANS}, France, Germany, Italy, Spain, Portugal, Netherlands, Belgium, Switzerland,
    Austria, Greece, Ireland, Sweden, Denmark, Norway, Finland, Iceland
"""


def _by_word(table: str) -> dict[str, tuple[str, ...]]:
    entries = (entry.split(":") for entry in table.split(";"))
    return {word: listed(countries) for names, countries in entries for word in names.split()}


COUNTRIES_OF, REGIONS = _by_word(_COUNTRIES), _by_word(_REGIONS)
COUNTRY_NAMES = frozenset(name.lower() for names in (*COUNTRIES_OF.values(), *REGIONS.values()) for name in names)


def is_category(word: str) -> bool:
    """Whether the word names a genre or a country's films."""
    return bool(genre_meant(word)) or word in COUNTRIES_OF or word in ("sci", "fi", "science")


def from_place(fact_index: FactIndex, countries: Array, languages: Array) -> Array:
    """Which films were made in one of the countries, or have one of the languages as their main one."""
    return np.asarray(
        (fact_index.countries.strengths(countries) > 0) | (fact_index.languages.strengths(languages) >= 1)
    )


def from_region(fact_index: FactIndex, region: str) -> Array:
    """The films whose main country is in a region, except for American films that were only financed or shot there."""
    countries, languages = fact_index.countries, fact_index.languages
    is_american = countries.strengths(countries_meant(fact_index, "usa")) > 0
    is_american &= languages.strengths(languages.names.called("english")) >= 1
    return np.asarray((countries.strengths(countries_meant(fact_index, region)) >= 1) & ~is_american)


def countries_meant(fact_index: FactIndex, text: str, *, unfinished: bool = False) -> Array:
    """The numbers of the countries that a name, an adjective or a region means."""
    names = fact_index.countries.names
    if countries := (COUNTRIES_OF | REGIONS).get("".join(words(text))):
        return np.concatenate([names.having(country, whole=False) for country in countries])
    found = names.meant(text, unfinished=unfinished)
    # Also match whole words, so that "United States" finds "United States of America".
    return np.concatenate([found, names.having(text, whole=True)])
