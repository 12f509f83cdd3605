import json


def test_a_bad_line_is_reported_and_the_rest_are_answered(ss, tmp_path):
    boards = tmp_path / "boards.txt"
    boards.write_text("# three boards\r\n1 0 2 3\r\n\r\n1 1 2 3\r\n0 2 1 3\r\n")
    done = ss("solve sliding --json --batch", str(boards))
    first, bad, last = map(json.loads, done.out.splitlines())
    assert (first["input_line"], first["length"], last["solvable"]) == (2, 1, False)
    assert "boards.txt, line 4" in bad["error"]
    assert bad["error"] in done.err
    assert done.status == 2


def test_graph6_lines_from_standard_input(ss):
    done = ss("solve edge-removal --batch - --json", stdin="A_\nBw\nC~\n")
    assert [json.loads(line)["value"] for line in done.out.splitlines()] == [2, -3, -4]


def test_routine_notes_do_not_crowd_out_a_later_one(ss):
    done = ss("solve edge-removal --batch -", stdin="Bw\nBg\nC~\nCl\nDhc\nD~{\nB_\n")
    assert done.err.count("graph6, 4 vertices") == 1
    assert "graph6, 5 vertices" not in done.err
    assert "Isolated vertices score for nobody: 2." in done.err
