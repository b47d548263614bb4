"""The skills of each list, in the order of its die, with a line to remember each by."""

LISTS = {
    "Agility": {
        "Catfall": "A fall counts as half its height.",
        "Dodge": "Saves on a 6, with no modifiers.",
        "Jump Back": "Leaves a melee by rolling under I.",
        "Leap": "Moves an extra D6″.",
        "Quick Draw": "I is doubled in a fast draw.",
        "Sprint": "Runs and charges at three times M.",
    },
    "Combat": {
        "Combat Master": "WS +1 for each opponent after the first.",
        "Disarm": "Destroys an opponent's weapon on a 4+.",
        "Feint": "May turn parries into attacks.",
        "Parry": "Has an extra parry.",
        "Counter Attack": "A parry that is cancelled turns into an attack.",
        "Step Aside": "Avoids a hit in melee on a 4+.",
    },
    "Ferocity": {
        "Berserk Charge": "A is doubled when charging, with no parry.",
        "Impetuous": "Follows up 4″.",
        "Iron Will": "Tries a failed Bottle roll again. Leaders only.",
        "Killer Reputation": "Causes Fear.",
        "Nerves of Steel": "Tries again to escape pinning.",
        "True Grit": "An injury roll of 1 or 2 is a flesh wound.",
    },
    "Muscle": {
        "Body Slam": "Charging gives +2.",
        "Bulging Biceps": "May move and fire, at -1. Heavies only.",
        "Crushing Blow": "S +1 in melee.",
        "Head Butt": "May make one hit of several, at S +1 for each extra.",
        "Hurl Opponent": "Throws a beaten opponent D6″.",
        "Iron Jaw": "Hits on him in melee are at S -1.",
    },
    "Shooting": {
        "Crack Shot": "May roll again for the injuries that he causes.",
        "Fast Shot": "Fires a pistol or basic weapon A times.",
        "Gunfighter": "Fires a pistol in each hand.",
        "Hip Shooting": "May run and fire, at -1.",
        "Marksman": "With a basic weapon, picks any target and has half as much range again.",
        "Rapid Fire": "Fires one chosen weapon twice, if he has not moved.",
    },
    "Stealth": {
        "Ambush": "May hide and go on overwatch at once.",
        "Dive": "May hide after a run.",
        "Escape Artist": "Is never captured.",
        "Evade": "In the open, is hit at -2 from short range and -1 from long.",
        "Infiltration": "Is set up last, anywhere out of sight.",
        "Sneak Up": "Sentries spot him at half the distance.",
    },
    "Techno": {
        "Armourer": "The gang has +1 on ammo rolls.",
        "Fixer": "May roll again for the territory that he works. Gangers only.",
        "Inventor": "After each battle, makes a rare item on a 6.",
        "Medic": "One serious injury after a battle may be rolled again.",
        "Specialist": "May carry special weapons. Juves and gangers only.",
        "Weaponsmith": "Ignores a failed ammo roll on a 4+.",
    },
}
REMINDERS = {name: text for skills in LISTS.values() for name, text in skills.items()}
