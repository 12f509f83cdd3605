from helpers import INPUTS

MATRIX = INPUTS / "matrix.txt"


def test_the_verdict_and_the_line_in_dutch(ss):
    text = ss("solve edge-removal --lang nl", str(MATRIX)).out
    assert "winnend voor Bea" in text
    assert "verschil van 2 punten" in text
    assert "(0,1) wordt weggenomen door Abe" in text
    assert "remise" in ss("solve edge-removal --graph path:1 --lang nl").out
