/** The largest inputs that Muster takes. Anything past them is refused before any work is done. */
export const LIMITS = {
  units: 10_000,
  /** Cells along either side of a map. */
  side: 2048,
  period: 16,
  /** Goals queued behind one unit's present goal. */
  queuedGoals: 1000,
  /** Walls that a saboteur may have up at once. */
  saboteurWalls: 64,
  /** The last turn that a scripted edit or a headless run may name. */
  turns: 100_000,
  /** Characters in a file, other than a recording. */
  fileLength: 128 * 2 ** 20,
  /** Characters in a recording. */
  recordingLength: 256 * 2 ** 20,
  /** Lists and objects inside one another, in any JSON. Muster's own go 8 deep. */
  jsonDepth: 64,
  /** Steps and waits in a plan that is read from a file, over all its units. */
  planSteps: 10_000_000,
  /** Cells that a file of edits may change in all. */
  editedCells: 1_000_000,
} as const;
