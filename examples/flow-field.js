// A flow field for each goal, as most games have: every cell knows its distance to the goal, and units walk downhill.
//   muster compare --scene crossroads --strategy flow=examples/flow-field.js
const STRAIGHT = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const DIAGONAL = [
  [1, 1],
  [-1, -1],
  [1, -1],
  [-1, 1],
];

export default function flowField({ map, moves }) {
  const width = map[0].length;
  const floor = map.map((row) => [...row].map((cell) => cell !== "@"));
  const steps = moves === 8 ? [...STRAIGHT, ...DIAGONAL] : STRAIGHT;
  const index = ([x, y]) => y * width + x;
  const fields = new Map();

  /** A diagonal needs floor on both sides. */
  const neighbours = ([x, y]) =>
    steps
      .filter(([dx, dy]) => floor[y + dy]?.[x + dx] && (!dx || !dy || (floor[y][x + dx] && floor[y + dy][x])))
      .map(([dx, dy]) => [x + dx, y + dy]);

  function fieldTo(goal) {
    if (fields.has(index(goal))) return fields.get(index(goal));
    const distances = new Float32Array(width * map.length).fill(Infinity);
    distances[index(goal)] = 0;
    const queue = [goal];
    for (const cell of queue) {
      for (const next of neighbours(cell)) {
        if (distances[index(next)] < Infinity) continue;
        distances[index(next)] = distances[index(cell)] + 1;
        queue.push(next);
      }
    }
    fields.set(index(goal), distances);
    return distances;
  }

  /** Each unit's last cell, so that one which has stepped aside does not step straight back. */
  const cameFrom = new Map();

  return ({ units, walls }) => {
    for (const [x, y] of walls.remove) floor[y][x] = true;
    for (const [x, y] of walls.add) floor[y][x] = false;
    if (walls.add.length + walls.remove.length > 0) fields.clear();

    // Units choose in turn, each the lowest neighbour that nobody is on or has chosen.
    const taken = new Set(units.map(({ cell }) => index(cell)));
    return units.map(({ id, cell, goal, canStep }) => {
      if (!canStep || index(cell) === index(goal)) return cell;
      const distances = fieldTo(goal);
      const height = (next) => distances[index(next)] + (index(next) === cameFrom.get(id) ? 2.5 : 0);
      const free = neighbours(cell).filter((next) => !taken.has(index(next)) && height(next) < Infinity);
      const [next = cell] = free.sort((a, b) => height(a) - height(b));
      taken.delete(index(cell));
      taken.add(index(next));
      cameFrom.set(id, index(cell));
      return next;
    });
  };
}
