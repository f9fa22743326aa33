import type { Settings } from "../../compare/state.ts";
import type { Edit, Grid } from "../../world/grid.ts";
import type { Job, JobKind, OpenPlanner, Reply, ToPlanner } from "../planner/jobs.ts";

/** A job that has been asked for. */
export interface Ticket {
  /** Ends the job. One more reply follows, for the effort that it took. */
  cancel(): void;
}

/** A match's line to its planner. It keeps the planner's board in step, and hands each reply to whoever asked. */
export class PlannerLine {
  readonly #send: (message: ToPlanner) => void;
  readonly #handlers = new Map<number, (reply: Reply) => void>();
  #unsentEdits: Edit[] = [];
  #lastId = 0;

  constructor(open: OpenPlanner, grid: Grid, settings: Settings, afterReply: (reply: Reply) => void) {
    this.#send = open((reply) => {
      const handle = this.#handlers.get(reply.id);
      if (!handle) return;
      if (reply.done) this.#handlers.delete(reply.id);
      handle(reply);
      afterReply(reply);
    });
    this.#send({ type: "board", width: grid.width, height: grid.height, walls: grid.walls.slice(), settings });
  }

  ask<Kind extends JobKind>(job: Job<Kind>, handle: (reply: Reply<Kind>) => void): Ticket {
    const id = ++this.#lastId;
    this.#handlers.set(id, handle as (reply: Reply) => void);
    this.#send({ type: "job", id, job: job as Job });
    return {
      cancel: () => {
        if (this.#handlers.has(id)) this.#send({ type: "cancel", id });
      },
    };
  }

  /** Notes an edit. The planner learns of it at the next `catchUp`, because its searches need the board to stand still. */
  noteEdit(edit: Edit): void {
    this.#unsentEdits.push(edit);
  }

  get behind(): boolean {
    return this.#unsentEdits.length > 0;
  }

  catchUp(): void {
    for (const edit of this.#unsentEdits.splice(0)) this.#send({ type: "edit", edit });
  }

  configure(settings: Settings): void {
    this.#send({ type: "settings", settings });
  }

  close(): void {
    this.#handlers.clear();
    this.#send({ type: "close" });
  }
}
