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
