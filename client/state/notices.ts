import { signal } from "@preact/signals";

export interface Notice {
  id: number;
  text: string;
  isRefusal: boolean;
}

const SHOWN = 3;
/** Long enough to read the text twice. */
const BASE_MS = 2500;
const MS_A_LETTER = 70;

export const notices = signal<readonly Notice[]>([]);
/** For screen readers alone. */
export const announcement = signal("");

let nextId = 0;

export function notify(text: string, isRefusal = false): void {
  const notice = { id: nextId++, text, isRefusal };
  notices.value = [...notices.value.filter((shown) => shown.text !== text), notice].slice(-SHOWN);
  setTimeout(() => dismiss(notice), BASE_MS + MS_A_LETTER * text.length);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((shown) => shown !== notice);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs something that may be refused, and shows the reason if it is. `what` finishes "Could not …". */
export async function tryOrNotify<Result>(
  what: string,
  work: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    notify(`Could not ${what}: ${reasonOf(error)}`, true);
    return undefined;
  }
}
