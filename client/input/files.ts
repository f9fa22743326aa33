// Files on their way in and out. The readers and writers load only when they are first needed.
import { signal } from "@preact/signals";
import { tryOrNotify } from "../state/notices.ts";

export const isDraggingFiles = signal(false);

function open(files: FileList | null | undefined): void {
  const chosen = [...(files ?? [])];
  if (chosen.length > 0)
    void tryOrNotify("open that", async () => (await import("../files/open.ts")).openFiles(chosen));
}

/** Kept, since a browser may collect an input that is not on the page while its picker is open. */
const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
picker.onchange = () => open(picker.files);

export function pickFiles(): void {
  // Otherwise the same file could not be picked twice.
  picker.value = "";
  picker.click();
}

export function save(write: (writers: typeof import("../files/save.ts")) => unknown): void {
  void tryOrNotify("save that", async () => write(await import("../files/save.ts")));
}

export function listenToDrops(): void {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDraggingFiles.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDraggingFiles.value = false;
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDraggingFiles.value = false;
    open(event.dataTransfer.files);
  });
}
