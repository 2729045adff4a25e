count, total = map(int, input().split())
coins = list(map(int, input().split()))
fewest = [0]
for amount in range(1, total + 1):
    fewest.append(1 + min(fewest[amount - coin] for coin in coins if coin <= amount))
print(fewest[total])
