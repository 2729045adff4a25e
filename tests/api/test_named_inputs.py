"""Real inputs by name, and arguments with keywords."""

import pytest

import maskbench
from maskbench import args


def joined(words, between=" "):
    from scripted_clock import spend

    spend(1e-4 * (1 + len(words)))
    return between.join(words)


def twice_as_slow(words, between=" "):
    return joined(words, between) and joined(words, between)


INPUTS = {"two": (["a", "b"],), "with commas": args(["a", "b", "c"], between=",")}


def test_named_inputs_are_ranked_one_by_one_and_drawn_as_bars(tmp_path, spending):
    spending(most_sets=3)
    result = maskbench.compare([joined, twice_as_slow], inputs=INPUTS)
    assert [(row["workload"], row["size"], row["name"], round(row["ratio"])) for row in result.rows()] == [
        (name, None, *each) for name in INPUTS for each in (("joined", 1), ("twice_as_slow", 2))
    ]
    assert result.versus("twice_as_slow", "joined", workload="with commas").ruling == "slower"
    assert "functions: with commas\n" in str(result) and "size" not in str(result)
    assert ">with commas<" in result.plot().save(tmp_path / "bars.svg").read_text()
    assert "joined, on with commas: " in str(result.why("joined"))


def test_a_failure_names_its_input_and_a_generator_may_give_keywords():
    def ignores_its_keyword(words, between=" "):
        return " ".join(words)

    with pytest.raises(AssertionError, match='wrong on the input with commas: expected "a,b,c", got "a b c"'):
        maskbench.assert_agree([ignores_its_keyword], reference=joined, inputs=INPUTS)
    with pytest.raises(AssertionError, match=r"args = maskbench.args\(\['a', 'a'\], between='-'\)"):
        options = {"generate": lambda size, rng: args(["a"] * size, between="-"), "sizes": [2]}
        maskbench.assert_agree([ignores_its_keyword], reference=joined, **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "give either generate and sizes, or inputs"),
        ({"inputs": INPUTS, "sizes": [1]}, "give either"),
        ({"inputs": {}}, "inputs must be a dict by name or a list"),
        ({"inputs": [(1, 2, 3)]}, "the input input 1 is .* but the functions take 1 argument"),
    ],
)
def test_bad_inputs_are_refused(options, words):
    with pytest.raises(ValueError, match=words):
        maskbench.compare([joined], **options)
