def solve(weights, limit):
    best, least_room = [], limit

    def search(index, chosen, room):
        nonlocal best, least_room
        if room < least_room:
            best, least_room = chosen, room
        if index == len(weights) or least_room == 0 or room - sum(weights[index:]) >= least_room:
            return
        if weights[index] <= room:
            search(index + 1, [*chosen, index], room - weights[index])
        search(index + 1, chosen, room)

    search(0, [], limit)
    return best
