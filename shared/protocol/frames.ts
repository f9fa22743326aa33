// What travels on a room's socket beside Colyseus's own messages, whose first bytes start at 10.
//
// A WebSocket shows nothing of a message until all of it has come, so a slow link could not be told from a dead one.
// Anything large therefore goes in pieces.

export const FRAME = { heartbeat: 1, piece: 2 } as const;

/** Each side sends a heartbeat this often. The server's counts those that it has sent since it last heard the client. */
export const HEARTBEAT_MS = 1000;

/** What a piece is part of. Pieces of different streams may come between each other. */
export const STREAM = {
  /** One of Colyseus's messages. */
  message: 0,
  /** For a joiner, before the room's state: packed changes that build the walls and all lanes from nothing. */
  board: 1,
  extras: 2,
  /** The answer to the next `recording` command that is answered. */
  recording: 3,
  /** The payload of the client's next command. */
  payload: 4,
} as const;
export type Stream = (typeof STREAM)[keyof typeof STREAM];

/** A link that carries a piece within the time that a client waits, about 1.2 KB a second, counts as alive. */
export const PIECE_BYTES = 4096;
/** The server sees every byte come in, so a client's pieces only need to be quick to unmask. */
export const UPLOAD_PIECE_BYTES = 262_144;

/** In a payload, a recording follows the JSON and this character as it is, so it can have a limit of its own. */
export const RECORDING_MARK = "\x1e";

const HEAD_BYTES = 3;

export function* piecesOf(stream: Stream, bytes: Uint8Array, size: number): Generator<Uint8Array, void> {
  for (let from = 0; from === 0 || from < bytes.length; from += size) {
    const body = bytes.subarray(from, from + size);
    const piece = new Uint8Array(HEAD_BYTES + body.length);
    piece.set([FRAME.piece, stream, Number(from + size >= bytes.length)]);
    piece.set(body, HEAD_BYTES);
    yield piece;
  }
}

export function readPiece(piece: Uint8Array): { stream: Stream; isLast: boolean; body: Uint8Array } {
  return { stream: piece[1] as Stream, isLast: piece[2] === 1, body: piece.subarray(HEAD_BYTES) };
}
