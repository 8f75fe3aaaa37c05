"""The export's columns that can be a study's primary outcome."""

OUTCOMES = {
    "n_implemented": "Measures carried out",
    "implemented_kwh": "kWh of the measures carried out",
    "n_chosen": "Measures chosen",
    "mean_difficulty": "Mean difficulty of those",
    "planned_kwh": "kWh planned",
    "clicks": "Clicks in the shop",
    "shop_seconds": "Time in the shop",
    "ability": "Ability",
    "implemented_difficulty": "Mean difficulty of the measures carried out (with three lists)",
    "n_challenge": "Measures chosen from the challenge (with three lists)",
    "rating_change": "Change between two ratings (with a second rating)",
    "serendipity": "Share of the list that is liked and new (with feedback on surprise)",
    "felt_valence": "How pleasant the list's measures feel (with feedback on feeling)",
}
NEEDS = {  # a part that every arm must have
    "implemented_difficulty": "three-lists",
    "n_challenge": "three-lists",
    "rating_change": "rate-again",
    "serendipity": "surprise",
    "felt_valence": "feeling",
}


def outcomes_for(scales: list[str], *, has_shop: bool) -> dict[str, str]:
    usual = {name: label for name, label in OUTCOMES.items() if has_shop or name == "ability"}
    return usual | {f"{name}_score": f"Score on {name}" for name in scales}
