"""What the design form calls each field of the schema, and what it says beneath."""

from typing import get_args

from webshop.catalogue.homes import WebAddress
from webshop.designs.arms import LAYOUTS, RATING_HELP
from webshop.designs.parts import Slug, Variable
from webshop.designs.procedure import FLAGS, Code, Flag
from webshop.language import NAMES
from webshop.recommenders import INTAKES, RANKERS, RERANKERS

PATTERNS = {
    get_args(kind)[1].pattern: advice
    for kind, advice in (
        (Slug, "use up to 40 lower-case letters, digits and hyphens."),
        (Variable, "use up to 40 lower-case letters, digits and _, starting with a letter."),
        (Code, "use up to 40 letters, digits, - and _."),
        (WebAddress, "give a whole address, starting with https://."),
    )
}
JOINERS = {get_args(kind)[1].pattern: joiner for kind, joiner in ((Slug, "-"), (Variable, "_"))}
OPTIONS: dict[str, dict[str, str]] = {
    "languages": {str(code): name for code, name in NAMES.items()},
    "exclude": {flag: FLAGS[flag] for flag in get_args(Flag)},
    "ranker": {name: ranker.about for name, ranker in RANKERS.items()},
    "intake": {"none": "None"} | {name: intake.about for name, intake in INTAKES.items()},
    "reranker": {"none": "None"} | {name: each.about for name, each in RERANKERS.items()},
    "layout": LAYOUTS,
    "asks": {
        "surprise": "Did you know this? Do you like it?",
        "feeling": "How it makes the household feel",
    },
    "rating_help": RATING_HELP,
    "method": {
        "blocks": "Permuted blocks, which keep the arms even",
        "random": "Simple random",
        "link": "A link for each arm",
        "list": "An uploaded list of codes with their arms",
    },
    "via": {
        "open": "An open link",
        "personal": "Personal links",
        "panel": "A panel, such as Prolific",
    },
}

STEP_NAME = ("Name", "Households see it at the end of the page's link.")
COLUMN = ("Name", "The export's column is q_ and this name.")
QUESTION, REQUIRED = ("Question", ""), ("An answer is required", "")
# fmt: off
WORDS = {
    "Design": ("Design", ""),
    "Design.languages": ("Languages", "Save to get boxes for a language that you add. An empty box "
                         "shows the other language's text."),
    "Design.follows_latest_scale": ("Follow the latest scale and catalogue", "Leave this off for "
                                    "an experiment, so that everyone is measured alike."),
    "Design.keeps_learning": ("Recalibrate as answers arrive",
                              "This needs the latest scale to be followed."),
    "Design.consent": ("Consent", "The organiser's name and contact show on every page."),
    "Consent.information": ("Information", "The first paragraph is always shown, and the rest is "
                            "one tap away. Say what you ask, and how long you keep it."),
    "Consent.information.item": ("Paragraph", ""),
    "Consent.statement": ("Beside the tick box", ""),
    "Design.steps": ("Steps", "The pages after consent, in order. Arms are assigned at the shop, "
                     "or at their own intakes."),
    "AboutHome": ("About the home", "Figures and measures then fit the household's own home."),
    "AboutHome.name": STEP_NAME,
    "Questions": ("Yes/no questions", "These place the household on the scale."),
    "Questions.name": STEP_NAME,
    "Questions.count": ("How many", ""),
    "Questions.adaptive": ("Choose each from the answers so far", ""),
    "Preferences": ("Each arm's own intake", "Weights, choices or ratings, as each arm says. An "
                    "arm without an intake passes this by."),
    "Preferences.name": STEP_NAME,
    "Preferences.choices": ("Choices to make", ""),
    "Preferences.choice_size": ("Measures in each choice", ""),
    "Preferences.ratings": ("Measures to rate", ""),
    "Preferences.ask_since": ("With a rating, ask when it was last done", "Measures that the "
                              "household already does are then rated too."),
    "Preferences.once": ("Within subjects, ask this only once", "Every arm then needs the same "
                         "intake."),
    "Browse": ("Look around", "Every measure, in a random order and with no plan, to see what is "
               "opened."),
    "Browse.name": STEP_NAME,
    "ComeBack": ("Come back later", "The first visit ends here, and a mail invites the household "
                 "back."),
    "ComeBack.name": STEP_NAME,
    "ComeBack.days": ("Days to wait", ""),
    "Mood": ("Mood", "Valence and arousal, in pictures."),
    "Mood.name": STEP_NAME,
    "Together": ("Invite the household's members", "Each answers on their own phone, and all get "
                 "one list."),
    "Together.name": STEP_NAME,
    "Feedback": ("Feedback on the list", "Its first measures, one at a time, before the shop."),
    "Feedback.name": STEP_NAME,
    "Feedback.asks": ("What to ask", ""),
    "Feedback.count": ("How many measures", ""),
    "CompareLists": ("Compare the lists", "Within subjects: which was the most varied?"),
    "CompareLists.name": STEP_NAME,
    "RateAgain": ("Second rating", "For arms whose intake is rating, to measure consistency."),
    "RateAgain.name": STEP_NAME,
    "RateAgain.count": ("Measures to rate again", ""),
    "Shop": ("Shop", ""),
    "Shop.name": STEP_NAME,
    "Shop.highlight": ("Measures to highlight", ""),
    "Shop.show_order_name": ("Show the name of the arm's order", ""),
    "Information": ("Page to read", ""),
    "Information.name": STEP_NAME,
    "Information.title": ("Title", ""),
    "Information.paragraphs": ("Text", ""),
    "Information.paragraphs.item": ("Paragraph", ""),
    "Questionnaire": ("Questionnaire", ""),
    "Questionnaire.name": STEP_NAME,
    "Questionnaire.title": ("Title", ""),
    "Questionnaire.instruction": ("Instruction", "Empty for 'How far do you agree?' above scales."),
    "Questionnaire.scales": ("Likert scales", ""),
    "Questionnaire.fields": ("Single questions", "Attention checks show among the statements."),
    "Questionnaire.once": ("Within subjects, ask this only once", "Otherwise a questionnaire right "
                           "after the shop is asked after every shop."),
    "LikertScale": ("Likert scale", ""),
    "LikertScale.name": ("Name", "The export has its mean as this name and _score."),
    "LikertScale.statements": ("Statements", "To mix the scales, give each statement a "
                               "place on the page. Those without one come last, scale by scale."),
    "LikertScale.points": ("Points", ""),
    "LikertScale.lowest": ("Lowest point", "Empty for 'Not at all'."),
    "LikertScale.highest": ("Highest point", "Empty for 'Completely'."),
    "LikertScale.validated_in": ("Validated in", "The publication that validates these statements, "
                                 "for the report. Empty if none does."),
    "LikertScale.trait": ("A trait of personality", "Rankers can then use it. The consent's "
                          "statement must name personality."),
    "Statement": ("Statement", ""),
    "Statement.text": ("Text", ""),
    "Statement.reversed": ("Reversed", ""),
    "Statement.place": ("Place on the page", ""),
    "ChoiceField": ("Choice", ""),
    "ChoiceField.name": COLUMN,
    "ChoiceField.text": QUESTION,
    "ChoiceField.options": ("Options", ""),
    "ChoiceField.options.item": ("Option", ""),
    "ChoiceField.required": REQUIRED,
    "ChoiceField.must_be": ("Only this option may go on", "Its number. Any other answer ends the "
                            "journey, and deletes the address. Usually empty."),
    "NumberField": ("Number", ""),
    "NumberField.name": COLUMN,
    "NumberField.text": QUESTION,
    "NumberField.low": ("Lowest", ""),
    "NumberField.high": ("Highest", ""),
    "NumberField.required": REQUIRED,
    "TextField": ("Free text", ""),
    "TextField.name": COLUMN,
    "TextField.text": QUESTION,
    "TextField.required": REQUIRED,
    "AttentionCheck": ("Attention check", ""),
    "AttentionCheck.name": COLUMN,
    "AttentionCheck.text": ("Text", "Such as: To show that you are reading, choose 2."),
    "AttentionCheck.expected": ("The answer that passes", "It has the points of the scale "
                                "that it stands in."),
    "Design.arms": ("Arms", "The conditions. Households never see an arm's name."),
    "Arm": ("Arm", ""),
    "Arm.name": ("Name", ""),
    "Arm.ranker": ("Ranker: the order of the measures", ""),
    "Arm.order_name": ("Name of that order", "Households see it, followed by 'first'. Optional."),
    "Arm.factors": ("Factors", "Such as tailoring=tailored, order=ascending. Each is a column in "
                    "the export. Optional."),
    "Arm.layout": ("Layout", ""),
    "Arm.match_score": ("Show a match score", "With three lists only."),
    "Arm.weight": ("Weight", "An arm of weight 2 gets twice as many as one of weight 1."),
    "Arm.intake": ("Intake", "Needs the step 'Each arm's own intake'. Weights feed the orders by "
                   "utility; choices and ratings feed matrix factorisation."),
    "Arm.rating_help": ("Help with rating", ""),
    "Arm.length": ("Length of the list", "Or of each batch. Empty for every measure."),
    "Arm.reranker": ("Reranker", "Needs a length."),
    "Arm.diversity": ("Its level of diversity", "From 0 to 1."),
    "Design.assignment": ("Assignment", ""),
    "Assignment.method": ("Method", ""),
    "Assignment.strata": ("Ability strata", "With blocks: 1 for none, or up to 5."),
    "Assignment.within_subjects": ("Within subjects", "Everyone gets every arm, in a "
                                   "counterbalanced order."),
    "Design.recruiting": ("Recruiting", ""),
    "Recruiting.via": ("People come by", "A panel's participants are never asked for an address."),
    "Recruiting.target": ("Target size", "No one new starts once this many have finished and are "
                          "not excluded. Optional."),
    "Recruiting.id_parameter": ("Name of the id in the link", "For Prolific: PROLIFIC_PID."),
    "Recruiting.completion_code": ("Completion code", "Shown at the end. Optional."),
    "Recruiting.completion_url": ("Completion link", "A button at the end. Optional."),
    "Recruiting.follow_up_code": ("Completion code of the follow-up", "Shown when that is entered "
                                  "by id. Optional."),
    "Recruiting.screened_out_code": ("Code for those who are screened out", "Optional."),
    "Design.plan": ("Plan", ""),
    "Plan.interactive": ("Days, ticks, a calendar and a code", "The plan can then change until "
                         "its follow-up."),
    "Design.follow_up": ("Follow-up", ""),
    "FollowUp.days": ("Days after the visit", ""),
    "FollowUp.reminder_days": ("Days until one reminder", "Empty for none."),
    "FollowUp.ask_barriers": ("Ask what got in the way", ""),
    "FollowUp.next_round": ("Start another round of advice",
                            "This needs a plan with days and ticks."),
    "FollowUp.by_mail": ("Offer the follow-up by mail", ""),
    "Design.analysis": ("Outcome and exclusions", "Opening the study freezes these too."),
    "Analysis.primary_outcome": ("Primary outcome", ""),
    "Analysis.exclude": ("Exclude anyone who", "All are flagged, whether or not they exclude."),
    "Analysis.fastest_seconds": ("Fastest time, in seconds", "From consent to the end."),
    "Analysis.model": ("Structural model", "For the report, in lavaan's notation. The Results tab "
                       "lists the names that it can use. Optional."),
    "Analysis.keep_for": ("How long you keep the data", "For the privacy page and the ethics "
                          "pack, such as: 10 years."),
}
# fmt: on
