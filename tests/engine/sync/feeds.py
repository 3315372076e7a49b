"""Letterboxd feeds, and a Letterboxd diary export."""

HEADER = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
EXPORT = HEADER + (
    "2024-01-02,Heat,1995,https://boxd.it/a,4,,Bank job,cinema,2024-01-01\n"
    "2024-02-02,Alien,1979,https://boxd.it/b,3,,Cat,,2024-02-01\n"
    "2024-03-02,Fargo,1996,https://boxd.it/c,5,,Snow,,2024-03-01\n"
)
REVIEW = "<p>It&#039;s <i>good</i>.</p> <p>Long.</p>"


def item(number, title, year, day, stars=4, review=""):
    fields = {"watchedDate": day, "rewatch": "No", "filmTitle": title, "filmYear": year, "memberRating": stars}
    return (
        f'<item><title>{title}</title><guid isPermaLink="false">letterboxd-{"review" if review else "watch"}-{number}</guid>'
        + "".join(f"<letterboxd:{name}>{value}</letterboxd:{name}>" for name, value in fields.items())
        + f'<description><![CDATA[ <p><img src="x.jpg"/></p> {review or "<p>Watched on Monday.</p>"} ]]></description></item>'
    )


def feed(*items):
    return f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0" xmlns:letterboxd="https://letterboxd.com"><channel>{"".join(items)}</channel></rss>'.encode()
