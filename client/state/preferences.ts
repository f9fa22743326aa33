// What one browser remembers from visit to visit, and what its system asks for.
import { computed, effect, type ReadonlySignal, type Signal, signal } from "@preact/signals";

/** Storage can be barred or full. The page then works all the same, and forgets. */
export function readStorage(storage: "localStorage" | "sessionStorage", key: string): string | undefined {
  try {
    return window[storage].getItem(`muster.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function writeStorage(storage: "localStorage" | "sessionStorage", key: string, value: string | undefined): void {
  try {
    if (value === undefined) window[storage].removeItem(`muster.${key}`);
    else window[storage].setItem(`muster.${key}`, value);
  } catch {}
}

function storedSignal(key: string): Signal<string | undefined> {
  const value = signal(readStorage("localStorage", key));
  effect(() => writeStorage("localStorage", key, value.value));
  return value;
}

function matches(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const value = signal(media.matches);
  media.addEventListener("change", () => {
    value.value = media.matches;
  });
  return value;
}

export const reducedMotion = matches("(prefers-reduced-motion: reduce)");
export const isTouch = matches("(pointer: coarse)");
export const isNarrow = matches("(max-width: 760px)");
export const chosenName = storedSignal("name");

const systemIsDark = matches("(prefers-color-scheme: dark)");
const chosenTheme = storedSignal("theme");
export const isDark = computed(() => (chosenTheme.value ? chosenTheme.value === "dark" : systemIsDark.value));

/** Going back to the system's theme follows it again from then on. */
export function toggleTheme(): void {
  const other = isDark.value ? "light" : "dark";
  chosenTheme.value = isDark.value === systemIsDark.value ? other : undefined;
}

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
