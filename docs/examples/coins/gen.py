import random
import sys

random.seed(int(sys.argv[1]))
coins = [1, *random.sample(range(2, 10), random.randint(1, 3))]
print(len(coins), random.randint(1, 20))
print(*coins)
