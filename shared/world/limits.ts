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
  /** Strategies of the user's own in one match, and characters in a lane's name. */
  strategies: 8,
  laneName: 32,
  /** Commands that wait behind an order. */
  waitingCommands: 256,
  /** Past rounds that a match keeps one by one. Older ones are summed. */
  listedRounds: 50,
  /** The last turn that a scripted edit or a headless run may name. */
  turns: 100_000,
  /** Characters in a file, other than a recording. */
  fileLength: 128 * 2 ** 20,
  /** Characters in a recording. */
  recordingLength: 256 * 2 ** 20,
  /** Lists and objects inside one another, in any JSON. */
  jsonDepth: 64,
  /** Bytes in a line of JSON Lines. */
  lineBytes: 32 * 2 ** 20,
  /**
   * Values, and keys, in a line of JSON or a weights file. Parsed, a value takes up to 64 bytes and a key up to 200, so
   * the worst text fits a heap of 512 MB. The most edits that a request may hold come to 3 million and 1 million.
   */
  jsonValues: 4_000_000,
  jsonKeys: 1_200_000,
  /** Steps and waits in a plan that is read from a file, over all its units. */
  planSteps: 10_000_000,
  /** Cells that a file of edits may change in all. */
  editedCells: 1_000_000,
} as const;
