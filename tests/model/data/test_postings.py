from dani_model.data.postings import Searchable


def test_a_search_finds_each_line_that_has_every_word_once():
    lines = Searchable(["El Gato y el gato", "", "¿Qué come el gato?", "ga", "to (a+b)"])
    assert lines.rows_with(["gato"]) == [0, 2]
    assert lines.rows_with(["que", "gato"]) == [2]
    assert lines.rows_with(["(a+b)"]) == [4]
    assert lines.rows_with([]) == [0, 1, 2, 3, 4]
    assert Searchable([]).rows_with(["gato"]) == []
