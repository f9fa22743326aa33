import { useSignal } from "@preact/signals";
import { Check, Copy } from "lucide";
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { room } from "../state/room.ts";
import { linkTo, server } from "../state/session.ts";
import { Button } from "./controls.tsx";

const COPIED_MS = 1600;

/** The link that this visitor came by, or with `watching` the one that lets people watch and never play. */
export function Share({ watching = room.value?.watchOnly }: { watching?: boolean }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const copied = useSignal(false);
  const { loopback = false, networkUrls = [] } = server.value ?? {};
  // "localhost" means another machine to whoever is sent it.
  const link = linkTo(room.value?.[watching ? "spectatorId" : "roomId"] ?? "", loopback ? undefined : networkUrls[0]);
  const isLocal = loopback && /^(localhost|127\.|\[::1\])/.test(location.hostname);

  async function copy(): Promise<void> {
    field.current?.select();
    // Browsers offer the clipboard only on localhost and over TLS, and not on a plain local network.
    copied.value = await (navigator.clipboard?.writeText(link) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    setTimeout(() => (copied.value = false), COPIED_MS);
  }

  return (
    <div class="share">
      <div class="share-link">
        <input
          ref={field}
          readOnly
          value={link}
          aria-label={watching ? "Link for spectators" : "Link to this room"}
          onFocus={(event) => event.currentTarget.select()}
        />
        <Button label={copied.value ? "Copied" : "Copy link"} icon={copied.value ? Check : Copy} onClick={copy} />
      </div>
      {isLocal && !watching && (
        <small>
          <span>Only this computer can open it. For your network,</span>{" "}
          <span>
            start with <code>HOST=0.0.0.0 npm start</code>
          </span>
        </small>
      )}
    </div>
  );
}
