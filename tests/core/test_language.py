import pickle
from string import Formatter

from statespace import Stopped
from statespace.core.messages.dutch import DUTCH
from statespace.core.messages.language import Message, Translator


def fields(template):
    return {field for _, field, *_ in Formatter().parse(template) if field}


def test_a_translation_has_the_fields_of_its_key():
    assert [key for key, dutch in DUTCH.items() if fields(key) != fields(dutch)] == []


def test_a_message_keeps_its_key_inside_an_error_and_between_processes():
    stop = Stopped("time", Message.of("the time limit of {seconds} s was reached", seconds=2))
    remark = pickle.loads(pickle.dumps(Message.of("Stopped: {cause}.", cause=stop)))
    assert remark == "Stopped: the time limit of 2 s was reached."
    assert Translator("nl").translate(remark) == "Gestopt: de tijdslimiet van 2 s is bereikt."


def test_a_users_text_is_not_taken_for_a_phrase_of_ours():
    dutch = Translator("nl")
    for text in "best", "Solved in Paris.":
        assert dutch.translate(text) == text


def test_a_game_translates_its_own_messages():
    own = {"nl": {"{count} pegs are {where}.": "{count} pinnen zijn {where}.", "left": "over"}}
    assert Translator("nl", own).translate("3 pegs are left.") == "3 pinnen zijn over."
    assert Translator("en", own).translate("3 pegs are left.") == "3 pegs are left."
