"""Users' own files: their forms, their ways of failing, and the diagnoses."""

import json
import textwrap
import uuid

import pytest
from conftest import FIXTURES, cli, environment, running_with, wait_until

from maskbench.checking.explaining import repeats
from maskbench.checking.explaining.diagnosis import of_answer
from maskbench.languages import open_solutions
from maskbench.loading.problem_files import load_problem

COUNT = "sum(bin(w).count('1') for w in words)"
READ = "words = list(map(int, open(0).read().split()))[1:]"
SEARCH = """
class Solution:
    def canIWin(self, n: int, total: int) -> bool:
        memo: Dict[int, bool] = {{}}
        def wins(used, left):
            if {lookup}:
                return memo[used]
            memo[used] = False
            for x in range(1, n + 1):
                if not used & 1 << x and (x >= left or not wins(used | 1 << x, left - x)):
                    memo[used] = True
                    break
            return memo[used]
        return {guard} wins(0, total)
"""
GUARD = "total <= n * (n + 1) // 2 and"
CPP_SEARCH = """
class Solution {{
    bool canIWin(int used, int left, int n, unordered_map<int, bool>{reference} memo) {{
        if (memo.contains(used)) return memo[used];
        for (int x = n; x; x--)
            if (!(used >> x & 1) && (x >= left || !canIWin(used | 1 << x, left - x, n, memo))) return memo[used] = true;
        return memo[used] = false;
    }}
public:
    bool canIWin(int n, int total) {{
        cout << "debugging" << endl;
        {storage} unordered_map<int, bool> memo;
        return total <= n * (n + 1) / 2 && canIWin(0, total, n, memo);
    }}
}};
"""
CPP_KINGS = """
#include <cstdio>
{count} ways[11][512][83];
int main() {{
    int n, k;
    scanf("%d %d", &n, &k);
    ways[0][0][0] = 1;
    for (int row = 0; row <= n; row++)
        for (int a = 0; a < 1 << n; a++)
            for (int b = 0; b < 1 << n && !(a & a * 2); b++)
                for (int c = 0; c + __builtin_popcount(b) <= k && !(b & (b * 2 | a | a * 2 | a / 2)); c++)
                    ways[row + 1][b][c + __builtin_popcount(b)] += ways[row][a][c];
    printf("{format}\\n", ways[n + 1][0][k]);
}}
"""


@pytest.fixture
def judge(tmp_path):
    def verdict_on(problem, name, text, timeout=30, encoding="utf-8"):
        (path := tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding, newline="\r\n")
        marker = str(uuid.uuid4())
        variables = environment(MARKER=marker, PYTHONPATH=str(FIXTURES.parent / "site-packages"))
        done = cli("check", problem, path, "--json", "--timeout", timeout, env=variables)
        assert done.stdout, done.stderr
        [result] = json.loads(done.stdout)
        assert (result["name"], done.returncode) == (name, int(result["verdict"] != "ok"))
        wait_until(lambda: not running_with(marker), 5)
        return {**result, "codes": [finding["code"] for finding in result["diagnosis"]]}

    return verdict_on


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("module.py", f"def solve(words):\n  print('debug')\n  return {COUNT}"),
        ("guarded.py", f"def solve(words): return {COUNT}\nif __name__ == '__main__': print(solve([int(input())]))"),
        ("class.py", "class Solution:\n  def hammingWeight(self, n: int): return Counter(bin(n))['1']"),
        ("named.py", f"class Solution:\n  def bits(self, words: List[int]): return {COUNT}"),
        ("program.py", f"{READ}\nprint({COUNT})\nexit()"),
        ("called.py", f"def solve(words): return {COUNT}\ndef main():\n  {READ}\n  print(solve(words))\nmain()"),
        (
            "thread.py",
            f"import threading\ndef solve():\n  {READ}\n  print({COUNT})\nthreading.Thread(target=solve).start()",
        ),
        ("deep.py", f"def down(n): return n and down(n - 1)\ndown(20000)\ndef solve(words): return {COUNT}"),
        ("class.cpp", "class Solution { public: int hammingWeight(uint32_t n) { return popcount(n); } };"),
        (
            "free.txt",
            "#include <bit>\nlong solve(vector<uint64_t>& w) { long c = 0; "
            "for (auto x : w) c += popcount(x); return c; }",
        ),
    ],
    ids=lambda value: value[:12],
)
def test_right_solutions_in_every_form(judge, name, text):
    result = judge("popcount", f"é {name}", f"{text}\n", encoding="utf-16")
    assert (result["verdict"], result["codes"]) == ("ok", []), result


def test_right_solutions_in_cpp(judge):
    assert judge("can-i-win", "a.cpp", CPP_SEARCH.format(reference="&", storage=""))["verdict"] == "ok"


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("while True: pass", "timeout", "no answer"),
        ("while True: print('x' * 999); print('y' * 999, file=sys.stderr)", "timeout", "no answer"),
        ("subprocess.Popen(['sleep', '999'], start_new_session=True); time.sleep(999)", "timeout", "no answer"),
        ("hoard = [b'x' * 10**7 for _ in range(10**6)]", "memory", ""),
        ("return solve(words)", "crash", "RecursionError"),
        ("sys.exit(0)", "crash", 'bad.py", line 3'),
        ("os._exit(0)", "crash", "status 0"),
        ("ctypes.string_at(0)", "crash", 'bad.py", line 3'),
        ("return words[5]", "crash", "return words[5]"),
        ("return (", "broken", 'bad.py", line 3'),
    ],
)
def test_ways_to_fail_in_python(judge, body, verdict, message):
    text = f"import ctypes, os, subprocess, sys, time\ndef solve(words):\n  {body}\n"
    result = judge("popcount", "bad.py", text, timeout=0.3 if verdict == "timeout" else 60)
    assert result["verdict"] == verdict and message in result["message"], result
    assert "maskbench/worker" not in result["message"]


@pytest.mark.parametrize(
    ("text", "verdict", "codes"),
    [
        (f"{READ}\nprint('read', len(words))\nprint({COUNT})", "wrong", ["extra_output"]),
        (f"{READ}\nwhile True: print(words)", "timeout", []),
        (f"{READ}\nraise SystemExit(3)", "crash", []),
        ("x = 1", "broken", []),
    ],
)
def test_ways_for_a_program_to_fail(judge, text, verdict, codes):
    result = judge("popcount", "bad.py", text, timeout=0.3 if verdict == "timeout" else 30)
    assert (result["verdict"], [code for code in result["codes"] if code != "edge_case"]) == (verdict, codes)


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("return undeclared;", "broken", "bad.cpp:3:"),
        ("return *(volatile int*)0;", "crash", "SIGSEGV"),
        ("exit(0);", "crash", "status 0"),
        ("return g.at(7)[0];", "crash", "threw"),
        ("for (vector<string> hoard;;) hoard.emplace_back(1 << 20, 'x');", "memory", ""),
    ],
)
def test_ways_to_fail_in_cpp(judge, body, verdict, message):
    text = f"class Solution {{ public:\nint uniquePathsWithObstacles(vector<vector<int>>& g) {{\n{body}\n}} }};"
    result = judge("unique-paths", "bad.cpp", text)
    assert result["verdict"] == verdict and message in result["message"], result


def on_a_slow_machine(search):
    """Each call of the search takes 10 microseconds by the worker's clock, however fast the real machine is."""
    return "from scripted_clock import spend" + search.replace("left):\n", "left):\n            spend(1e-5)\n", 1)


def test_half_used_memo(judge):
    half = on_a_slow_machine(SEARCH.format(lookup="memo.get(used)", guard=GUARD))
    result = judge("can-i-win", "half.py", half, timeout=0.5)
    assert (
        result["verdict"] == "timeout" and "repeated_states" in result["codes"] and "edge_case" not in result["codes"]
    )


def test_half_used_memo_is_found_where_its_order_of_moves_is_lucky(tmp_path, monkeypatch):
    # The count then ends at (15, 87), where it searches no more than a sound memo that tries large numbers first.
    monkeypatch.setattr(repeats, "_MOST_CALLS", 90_000)
    monkeypatch.setattr(repeats, "_SECONDS", 60)
    (tmp_path / "half.py").write_text(SEARCH.format(lookup="memo.get(used)", guard=GUARD))
    problem = load_problem("can-i-win")
    with open_solutions(problem, [tmp_path / "half.py"]) as [entrant]:
        [finding] = repeats.repeated_states(problem, entrant, timed_out=True)
    assert "At (14, 75) it makes 54,828 calls" in finding.message


def test_sound_but_slow_memo_is_not_blamed(judge):
    sound = on_a_slow_machine(SEARCH.format(lookup="used in memo", guard=GUARD))
    result = judge("can-i-win", "slow.py", sound, timeout=0.2)
    assert result["verdict"] == "timeout" and "repeated_states" not in result["codes"]


def test_memo_by_value_in_cpp(judge):
    result = judge("can-i-win", "copy.cpp", CPP_SEARCH.format(reference="", storage=""), timeout=1)
    assert (result["verdict"], result["codes"]) == ("timeout", ["repeated_states", "growth", "hot_line"])


def test_state_leaks(judge):
    assert judge("can-i-win", "static.cpp", CPP_SEARCH.format(reference="&", storage="static"))["codes"] == [
        "state_leak"
    ]
    leaky = f"def solve(words, seen=[]):\n  seen += words\n  words = seen\n  return {COUNT}"
    result = judge("popcount", "default.py", leaky)
    assert (result["verdict"], result["input"], result["codes"]) == ("wrong", [[2]], ["state_leak"])


def test_edge_case(judge):
    result = judge("can-i-win", "unguarded.py", SEARCH.format(lookup="used in memo", guard=""))
    assert (result["input"], result["got"], result["codes"]) == ([1, 2], True, ["edge_case"])
    assert "unreachable" in result["diagnosis"][0]["message"]


def test_smallest_failure_is_found_between_the_samples(judge):
    text = "from maskbench import solver\nright = solver('can-i-win')\ndef solve(n, t): return right(n, t) ^ (t > 200)"
    assert judge("can-i-win", "late.py", text)["input"] == [1, 201]


@pytest.mark.parametrize(
    ("count", "form", "codes"),
    [("int", "%d", {"overflow_32", "signed_overflow"}), ("float", "%.0f", {"float_rounding"})],
)
def test_narrow_types(judge, count, form, codes):
    result = judge("kings", "narrow.cpp", CPP_KINGS.format(count=count, format=form))
    assert (result["verdict"], set(result["codes"])) == ("wrong", codes)


@pytest.mark.parametrize(
    ("expected", "got", "codes"),
    [
        (24168333119862524502, 24168333119862524502 % 2**64, ["overflow_64"]),
        (10331383199107554068, 10331383199107554068 - 2**64, ["overflow_64"]),
        (10198065376895887, int(float(10198065376895887)), ["float_rounding"]),
        (19516867860507200000, 19516867860507198208, ["rounded_expected"]),
        (6655170642, 6655170643, []),
        (16, 17, []),
        (16, 10**400, []),
        (10**400, 1e30, []),
        (True, False, []),
    ],
)
def test_what_an_answer_gives_away(expected, got, codes):
    assert [finding.code for finding in of_answer(expected, got)] == codes
