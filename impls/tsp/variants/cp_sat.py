"""State the tour as a circuit constraint, and let OR-Tools' CP-SAT prove the best one.

A general solver, by Google, that bounds with linear programming and has no table: the outside peer.

Technique: constraint solver
Backend: python
Time: O(2^n) at worst
Memory: O(n^2)
Comfortable size: 29
Requires: ortools
"""

from concurrent.futures import ThreadPoolExecutor

from ortools.sat.python import cp_model

from maskbench.contract.resources import OutOfRange


def solve(costs: list[list[int]]) -> int:
    if len(costs) == 1:
        return 0
    edges = [(a, b) for a in range(len(costs)) for b in range(len(costs)) if a != b]
    if sum(abs(costs[a][b]) for a, b in edges) >= 2**53:
        raise OutOfRange("CP-SAT compares its bounds as floats, which these costs would outgrow")
    model = cp_model.CpModel()
    taken = {edge: model.new_bool_var("") for edge in edges}
    model.add_circuit([(a, b, taken[a, b]) for a, b in edges])
    model.minimize(cp_model.LinearExpr.weighted_sum(list(taken.values()), [costs[a][b] for a, b in edges]))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2  # or it adds no cuts against short cycles
    solver.parameters.catch_sigint_signal = False  # it would take Ctrl-C from the caller, and keep it afterwards
    with ThreadPoolExecutor(1) as pool:  # so that this thread is free to receive that
        try:
            status = pool.submit(solver.solve, model).result()
        finally:
            solver.stop_search()
    if status != cp_model.OPTIMAL:
        raise OutOfRange("CP-SAT stopped without a proof")
    return sum(costs[a][b] for a, b in edges if solver.value(taken[a, b]))
