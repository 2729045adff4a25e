"""Project the cost of large kings tables from one measured piece each: python experiments/pieces.py 32 34 36"""

import sys

from maskbench.loading.problem_files import load_problem
from maskbench.tables.pieces import load_table
from maskbench.text.wording import format_bytes
from maskbench.worker.probes import with_memory

if __name__ == "__main__":
    table = load_table(load_problem("kings"))
    print("| N | pieces | memory per piece | time per piece | projected core-hours |\n| --- | --- | --- | --- | --- |")
    for n in map(int, sys.argv[1:]):
        pieces = table.pieces(n)
        piece = with_memory(table.compute, (n, pieces[len(pieces) // 2]))
        memory, hours = format_bytes(piece.memory or 0), len(pieces) * piece.seconds / 3600
        print(f"| {n} | {len(pieces)} | {memory} | {piece.seconds:.1f} s | {hours:.2f} |", flush=True)
