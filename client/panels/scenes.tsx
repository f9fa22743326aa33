import type { VNode } from "preact";
import { GALLERY, type SceneId } from "../../shared/scenes/gallery.ts";
import { tryOrNotify } from "../state/notices.ts";
import { isNarrow } from "../state/preferences.ts";
import { isHost, room } from "../state/room.ts";
import { load } from "../state/session.ts";
import { panel } from "../state/view.ts";

function open(scene: SceneId): void {
  void tryOrNotify("open that scene", async () => {
    await load({ scene });
    if (isNarrow.value) panel.value = undefined;
  });
}

export function Scenes(): VNode {
  return (
    <>
      {!isHost.value && (
        <p class="note">Only the host changes this room, so a scene opens in a new room of your own.</p>
      )}
      <ul class="cards">
        {GALLERY.map(({ id, title, watch }) => (
          <li key={id}>
            <button type="button" class="card" aria-current={room.value?.scene?.id === id} onClick={() => open(id)}>
              <b>{title}</b>
              <small>{watch}</small>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
