def can_i_win(max_choosable, desired_total):
    def wins(unused, goal, memo):
        if unused not in memo:
            memo[unused] = False
            for number in range(max_choosable, 0, -1):
                bit = 1 << (number - 1)
                if unused & bit and (number >= goal or not wins(unused ^ bit, goal - number, dict(memo))):
                    memo[unused] = True
                    break
        return memo[unused]

    if sum(range(max_choosable + 1)) < desired_total:
        return False
    return wins((1 << max_choosable) - 1, desired_total, {})
