import { effect } from "@preact/signals";
import { render } from "preact";
import { listenToDrops } from "./input/files.ts";
import { listenToKeys } from "./input/keys.ts";
import { Page } from "./panels/page.tsx";
import { connection } from "./state/room.ts";
import { failure, start } from "./state/session.ts";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/page.css";
import "./styles/stage.css";
import "./styles/dock.css";
import "./styles/panels.css";
import "./styles/help.css";

/** Time for the first room to be drawn. Until it has passed, check-browser.js takes an error for a failure to start. */
const FIRST_DRAWING_MS = 1000;

// check-browser.js removes the element if the browser lacks something.
const page = document.getElementById("page");
if (page) {
  page.replaceChildren();
  start();
  listenToKeys();
  listenToDrops();
  render(<Page />, page);
  effect(() => {
    if (connection.value || failure.value) setTimeout(dispatchEvent, FIRST_DRAWING_MS, new Event("muster:started"));
  });
}
