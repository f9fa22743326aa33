// A squad on a canvas, with no server. Run it with `npx vite examples/game`.
import { Simulation } from "muster";

const CELL = 32;
const TURN_MS = 150;
const map = [
  "..........@.............",
  "..........@......@@@....",
  "..........@......@......",
  ".................@......",
  "..........@......@......",
  "..........@@@@.@@@......",
  "..........@.............",
  "...@@@....@.............",
  "..........@.....@@.@@...",
  "................@...@...",
  "..........@.....@@@@@...",
  "..........@.............",
];
const squad = Array.from({ length: 12 }, (_, unit) => ({ start: [1 + (unit % 4), 1 + Math.floor(unit / 4)] }));
const simulation = new Simulation({ map, units: squad, moves: 8 });

const canvas = document.querySelector("canvas");
const status = document.querySelector("[role=status]");
const context = canvas.getContext("2d");
canvas.width = map[0].length * CELL;
canvas.height = map.length * CELL;

const arrived = new Set();
simulation.on("arrival", ({ unit }) => {
  arrived.add(unit);
  status.textContent = `${arrived.size} of ${squad.length} have arrived`;
});
simulation.on("repair", ({ units }) => (status.textContent = `Rerouted ${units.length} of ${squad.length}`));
simulation.on("blocked", ({ units }) => (status.textContent = `Blocked: ${units.length} of ${squad.length}`));
simulation.on("refusal", ({ reason }) => (status.textContent = `Refused: ${reason}`));

const isWall = ([x, y]) => simulation.grid.walls[y * simulation.grid.width + x] === 1;

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("pointerdown", ({ offsetX, offsetY, button, shiftKey }) => {
  const size = canvas.clientWidth / map[0].length;
  const cell = [Math.floor(offsetX / size), Math.floor(offsetY / size)];
  if (button === 2 || shiftKey) simulation.editWalls(isWall(cell) ? { remove: [cell] } : { add: [cell] });
  else {
    arrived.clear();
    status.textContent = "Marching";
    simulation.order({ units: [...squad.keys()], target: cell });
  }
});

const centre = ([x, y]) => [(x + 0.5) * CELL, (y + 0.5) * CELL];

/** `share` is how much of the turn has passed, so that units glide from cell to cell. */
function draw(before, share) {
  for (let y = 0; y < map.length; y++) {
    for (let x = 0; x < map[0].length; x++) {
      context.fillStyle = isWall([x, y]) ? "#6b7484" : (x + y) % 2 ? "#232831" : "#262c36";
      context.fillRect(x * CELL, y * CELL, CELL, CELL);
    }
  }
  const { positions, blocked } = simulation;
  context.strokeStyle = "#4da3ff55";
  for (const unit of positions.keys()) {
    context.beginPath();
    for (const cell of simulation.route(unit)) context.lineTo(...centre(cell));
    context.stroke();
  }
  for (const [unit, cell] of positions.entries()) {
    const between = cell.map((value, axis) => before[unit][axis] + (value - before[unit][axis]) * share);
    context.fillStyle = blocked.includes(unit) ? "#ff6b5e" : "#4da3ff";
    context.beginPath();
    context.arc(...centre(between), 0.36 * CELL, 0, 2 * Math.PI);
    context.fill();
  }
}

let before = simulation.positions;
let turnBegan = 0;

function frame(now) {
  simulation.think({ ms: 4 });
  if (now - turnBegan >= TURN_MS) {
    [before, turnBegan] = [simulation.positions, now];
    simulation.step();
  }
  draw(before, (now - turnBegan) / TURN_MS);
  requestAnimationFrame(frame);
}

requestAnimationFrame(frame);
