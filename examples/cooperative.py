"""Windowed cooperative A* (Silver 2005): each unit plans a few turns ahead, around the plans of those before it.

    muster compare --scene crossroads --program coop="python3 examples/cooperative.py"

Muster writes a line of JSON for each round's setup and for each turn's view, and reads one for each view.
"""

import heapq
import json
import sys
from collections import deque

WINDOW = 8
STRAIGHT = [(1, 0), (-1, 0), (0, 1), (0, -1)]
DIAGONAL = [(1, 1), (-1, -1), (1, -1), (-1, 1)]


class Round:
    def __init__(self, setup):
        self.floor = {(x, y) for y, row in enumerate(setup["map"]) for x, cell in enumerate(row) if cell != "@"}
        self.steps = STRAIGHT + DIAGONAL if setup["moves"] == 8 else STRAIGHT
        self.fields = {}

    def neighbours(self, cell):
        x, y = cell
        for dx, dy in self.steps:
            beside = {(x + dx, y), (x, y + dy)} - {cell}
            if (x + dx, y + dy) in self.floor and beside <= self.floor:
                yield x + dx, y + dy

    def distances(self, goal):
        """Steps to a goal from each cell that can reach it."""
        if goal not in self.fields:
            field = self.fields[goal] = {goal: 0}
            queue = deque([goal])
            while queue:
                cell = queue.popleft()
                for following in self.neighbours(cell):
                    if following not in field:
                        field[following] = field[cell] + 1
                        queue.append(following)
        return self.fields[goal]

    def search(self, unit, owners):
        """A* over (cell, turn), to the end of the window. Waiting on the goal is free."""
        start, goal = tuple(unit["cell"]), tuple(unit["goal"])
        field = self.distances(goal)
        frontier, seen = [(0, 0, 0, [start])], set()
        while frontier:
            _, _, cost, path = heapq.heappop(frontier)
            cell, turn = path[-1], len(path)
            if turn > WINDOW:
                return path
            may_step = turn > 1 or unit["canStep"]
            for following in [cell, *self.neighbours(cell)] if may_step else [cell]:
                oncoming = owners.get((following, turn - 1))
                swaps = oncoming is not None and owners.get((cell, turn)) == oncoming
                if (following, turn) in owners or (following, turn) in seen or swaps:
                    continue
                seen.add((following, turn))
                spent = cost + (0 if following == cell == goal else 1)
                heapq.heappush(frontier, (spent + field.get(following, len(self.floor)), -turn, spent, path + [following]))
        return [start] * (WINDOW + 1)

    def step(self, view):
        if view["walls"]["add"] or view["walls"]["remove"]:
            self.floor |= {tuple(cell) for cell in view["walls"]["remove"]}
            self.floor -= {tuple(cell) for cell in view["walls"]["add"]}
            self.fields = {}
        owners, wanted = {}, {}
        # Those that have arrived plan last, so they give way.
        for unit in sorted(view["units"], key=lambda unit: unit["cell"] == unit["goal"]):
            path = self.search(unit, owners)
            owners.update({(cell, turn): unit["id"] for turn, cell in enumerate(path)})
            wanted[unit["id"]] = path[1]
        return [wanted[unit["id"]] for unit in view["units"]]


for line in sys.stdin:
    message = json.loads(line)
    if "map" in message:
        current = Round(message)
    else:
        print(json.dumps(current.step(message)), flush=True)
