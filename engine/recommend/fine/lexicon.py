"""The tags that may appear in a cluster's name.

Every tag affects the clustering, but most make poor names: nobody says "mentor films". In each entry, the first form is
displayed and the others are its synonyms.
"""

from engine.catalogue.stems import label_key

_MOODS = """
    slow, slow paced, slow burn, meditative, contemplative; quirky, offbeat, off-beat comedy, quirky comedy;
    surreal, surrealism, dreamlike; weird, bizarre, strange; bleak, downbeat, depressing, grim; dark; gritty;
    melancholy, melancholic, bittersweet; feel-good, heartwarming, feel-good romance; inspiring, inspirational;
    creepy, eerie; tense, suspenseful; violent, brutal; gory, gore, gruesome; stylish, stylized; atmospheric;
    witty; silly, goofy, silly fun; raunchy, crude humor, raunchy comedy; campy, camp;
    whimsical; cerebral, philosophical, thought-provoking; mind-bending, mindfuck; twisty, twist ending, plot twist;
    erotic, erotic movie; gothic; psychological; disturbing; absurd, absurdist
"""
_SUBJECTS = """
    indie, independent; cult, cult classic;
    arthouse, art house; slasher, slasher horror; zombie, zombie horror; vampire, vampire horror; werewolf;
    ghost, ghost story; haunted house; supernatural; monster; kaiju, giant monster; found footage; giallo;
    serial killer; gangster, mafia, organized crime, mob; heist; spy, espionage; cop, police, cop drama; detective;
    courtroom, legal drama; prison; revenge, vengeance; conspiracy; political, politics; neo-noir; survival; disaster;
    superhero; comic book, based on a comic; martial arts; kung fu; samurai; wuxia; swashbuckler; pirate;
    sword and sorcery, sword & sorcery; fairy tale; space, space travel, space sci-fi; space opera; alien; robot;
    time travel; dystopian, dystopia, dystopian sci-fi; post-apocalyptic; cyberpunk; spaghetti western;
    WWII, world war ii; WWI, world war i; Vietnam War; Holocaust; Cold War; historical, history; period drama;
    costume drama; biopic, biography, biographical; true-story, true story, based on a true story, docudrama;
    teen, teenager, teen movie; high school; college; coming-of-age; road movie, road, road trip; wedding;
    Christmas; sports, sport; boxing; baseball; music, musician; rock and roll, rock; dance, dancing; concert;
    stand-up, stand-up comedy; parody, spoof; satire, satirical; slapstick; screwball comedy, screwball;
    dark comedy, black comedy; mockumentary; stoner comedy, stoner; buddy; LGBT, LGBT-related, LGBTQ-related, gay,
    lesbian, queer; blaxploitation; exploitation; anime; Disney; Pixar; Marvel; stop-motion; computer animation;
    cartoon; animal, talking animals; nature; religious, religion; silent; black-and-white; Shakespeare; melodrama
"""


def _display_forms(entries: str) -> dict[str, str]:
    lists = ([label.strip() for label in entry.split(",")] for entry in entries.split(";"))
    return {label_key(label): labels[0] for labels in lists for label in labels}


# Keyed by `label_key`.
MOODS, SUBJECTS = _display_forms(_MOODS), _display_forms(_SUBJECTS)
