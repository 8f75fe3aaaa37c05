"""What households read for each value that is stored as a code."""

from webshop.language import later

CATEGORIES = {
    "heating": (later("Heating"), "heater"),
    "insulation": (later("Insulation"), "house"),
    "hot-water": (later("Hot water"), "shower-head"),
    "kitchen": (later("Kitchen"), "cooking-pot"),
    "laundry": (later("Laundry"), "washing-machine"),
    "lighting": (later("Lighting"), "lightbulb"),
    "devices": (later("Devices"), "plug"),
    "generation": (later("Own energy"), "sun"),
}
EFFORTS = {
    "habit": later("A habit"),
    "quick": later("A quick job"),
    "diy": later("A DIY job"),
    "installer": later("For an installer"),
}
SHORT_EFFORTS = {
    "habit": later("Habit"),
    "quick": later("Quick"),
    "diy": later("DIY"),
    "installer": later("Installer"),
}
ROOMS = {
    "whole-home": later("The whole home"),
    "living-room": later("Living room"),
    "kitchen": later("Kitchen"),
    "bathroom": later("Bathroom"),
    "bedroom": later("Bedrooms"),
    "laundry": later("Laundry"),
    "utility": later("Loft or boiler cupboard"),
    "outside": later("Roof, walls and outside"),
}
CONCERNS = {
    "cold": later("My home is often cold"),
    "damp": later("There is damp or mould"),
    "bills": later("The energy bills are hard to pay"),
    "frail": later("Someone here is over 70, ill, or a baby"),
}
LISTS = {
    "easy": (later("Easy wins"), later("The ones you are most likely to do"), "zap"),
    "right": (later("Right for you"), later("A bit more work, and within your reach"), "target"),
    "challenge": (later("A challenge"), later("For when you want to go further"), "mountain"),
}
ATTRIBUTES = {
    "saving": (later("A lower bill"), later("Saves"), "piggy-bank"),
    "cost": (later("Little to pay up front"), later("Costs"), "wallet"),
    "payback": (later("Earning it back soon"), later("Payback"), "hourglass"),
    "effort": (later("Little effort"), later("Effort"), "feather"),
    "comfort": (later("A comfortable home"), later("Comfort"), "armchair"),
    "climate": (later("Less CO₂"), later("CO₂"), "leaf"),
}
WEIGHTS = {"0": later("Not"), "1": later("A bit"), "2": later("Quite"), "3": later("Very")}
COMFORT = {"less": later("Less"), "same": later("Same"), "more": later("More")}
RATINGS = {
    "1": later("Not at all"),
    "2": later("Not much"),
    "3": later("So-so"),
    "4": later("Quite a lot"),
    "5": later("Very much"),
}
YES_NO = {"1": later("Yes"), "0": later("No")}
FEELINGS = {
    "valence": {
        "1": later("Very unpleasant"),
        "2": later("Unpleasant"),
        "3": later("Neutral"),
        "4": later("Pleasant"),
        "5": later("Very pleasant"),
    },
    "arousal": {
        "1": later("Very calm"),
        "2": later("Calm"),
        "3": later("In between"),
        "4": later("Worked up"),
        "5": later("Very worked up"),
    },
}
SINCE = {
    "1": later("This week"),
    "2": later("This month"),
    "3": later("This year"),
    "4": later("Longer ago"),
    "0": later("Never"),
}
TAGS = {
    "large": later("A large saving"),
    "free": later("Costs nothing"),
    "cheap": later("Costs little"),
    "costly": later("An investment"),
    "soon": later("Pays back soon"),
    "slow": later("Pays back slowly"),
    "more-comfort": later("More comfort"),
    "less-comfort": later("Less comfort"),
}
STATUSES = {
    "before": later("I did this before my visit"),
    "done": later("Done since my visit"),
    "partly": later("Partly done"),
    "arranged": later("Arranged or ordered"),
    "intend": later("Not yet, but I still intend to"),
    "dropped": later("I have dropped it"),
}
BARRIERS = {
    "time": later("No time"),
    "forgot": later("It slipped my mind"),
    "cost": later("It costs too much"),
    "know_how": later("I did not know how"),
    "comfort": later("It was less comfortable"),
    "housemates": later("Others at home did not join in"),
    "landlord": later("The landlord or owners’ association"),
    "impossible": later("It is not possible in my home"),
    "other": later("Something else"),
}
