type Listener = (value: never) => void;

/** Typed events. `Events` maps each event's name to the value that its listeners get. */
export class Emitter<Events> {
  readonly #listeners = new Map<keyof Events, readonly Listener[]>();

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void {
    const listeners = this.#listeners;
    listeners.set(name, [...(listeners.get(name) ?? []), listener]);
    return () => void listeners.set(name, listeners.get(name)?.filter((other) => other !== listener) ?? []);
  }

  protected emit<Name extends keyof Events>(name: Name, value?: Events[Name]): void {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(value as never);
      } catch (error) {
        // Thrown later, so that the emitter finishes its change and the other listeners still run.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
