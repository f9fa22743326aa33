// Who is in the room, how others get in, and the lobby of other rooms.
import { useSignal } from "@preact/signals";
import { Crown, Plus, UserX } from "lucide";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { NAME_LENGTH } from "../../shared/protocol/commands.ts";
import { PLAYER_HUES, playerHue } from "../board/lane-styles.ts";
import { listRooms, type Player, type Profile, type RoomListing } from "../connect.ts";
import { capitalised, plural } from "../format.ts";
import { command } from "../input/commands.ts";
import { reasonOf } from "../state/notices.ts";
import { chosenName } from "../state/preferences.ts";
import { isHost, me, players, room } from "../state/room.ts";
import { linkTo, SERVER, startAfresh } from "../state/session.ts";
import { Button, Row, Section, Switch, TextField } from "./controls.tsx";
import { Share } from "./share.tsx";

const LOBBY_REFRESH_MS = 5000;
/** Seats last as long as their room, so past this many the absent ones are folded away. */
const AWAY_LISTED = 4;

function setProfile(changes: Profile): Promise<boolean> {
  return command("change that", (to) => to.setProfile(changes));
}

async function rename(name: string): Promise<void> {
  if (await setProfile({ name })) chosenName.value = name;
}

export function People(): VNode {
  const { here = [], away = [] } = Object.groupBy(players.value, ({ connected }) => (connected ? "here" : "away"));
  return (
    <>
      <Section title="Invite">
        <Share />
        {!room.value?.watchOnly && (
          <details>
            <summary>A link for spectators</summary>
            <Share watching />
            <p class="note">
              Its holders can watch, and never play.
              {room.value?.public && " While the room is in the lobby, anyone can join it from there."}
            </p>
          </details>
        )}
        <Switch
          title="List in the lobby"
          note={room.value?.public ? "Anyone on this server can join" : "Private: only the link leads here"}
          on={room.value?.public === true}
          disabled={!isHost.value}
          onChange={(on) => command("change that", (to) => to.setRoom({ public: on }))}
        />
        {isHost.value && (
          <Row title="Room name">
            <TextField
              label="Room name"
              value={room.value?.title ?? ""}
              maxLength={NAME_LENGTH}
              onCommit={(title) => command("rename the room", (to) => to.setRoom({ title }))}
            />
          </Row>
        )}
      </Section>
      {me.value && <You player={me.value} />}
      <Section title="In this room">
        <PlayerList players={away.length > AWAY_LISTED ? here : players.value} />
        {away.length > AWAY_LISTED && (
          <details>
            <summary>{away.length} away</summary>
            <PlayerList players={away} />
          </details>
        )}
      </Section>
      <Lobby />
    </>
  );
}

function You({ player }: { player: Player }): VNode {
  let watchNote = "A spectator gives no commands";
  if (isHost.value) watchNote += ", and cannot be the host";
  if (room.value?.watchOnly) watchNote = "Your link is for spectators";
  return (
    <Section title="You">
      <Row title="Name">
        <TextField label="Your name" value={player.name} maxLength={NAME_LENGTH} onCommit={rename} />
      </Row>
      <Row title="Colour">
        <fieldset class="swatches" aria-label="Your colour">
          {PLAYER_HUES.map((hue, color) => (
            <input
              key={hue}
              type="radio"
              name="colour"
              aria-label={hue}
              title={capitalised(hue)}
              style={{ "--hue": `var(--${hue})` }}
              checked={color === player.color}
              onChange={() => setProfile({ color })}
            />
          ))}
        </fieldset>
      </Row>
      <Switch
        title="Only watch"
        note={watchNote}
        on={player.spectator}
        disabled={room.value?.watchOnly}
        onChange={(spectator) => setProfile({ spectator })}
      />
    </Section>
  );
}

function PlayerList({ players }: { players: readonly Player[] }): VNode {
  return (
    <ul class="players">
      {players.map((player) => (
        <PlayerLine key={player.id} player={player} />
      ))}
    </ul>
  );
}

function PlayerLine({ player }: { player: Player }): VNode {
  const { id, name, color, spectator, connected } = player;
  const roles = { you: player === me.value, host: id === room.value?.host, watching: spectator, away: !connected };
  return (
    <li class={connected ? undefined : "away"}>
      <i class="dot" style={{ "--hue": `var(--${playerHue(color)})` }} />
      <bdi>{name}</bdi>
      <small>
        {Object.entries(roles)
          .flatMap(([role, holds]) => (holds ? role : []))
          .join(", ")}
      </small>
      {isHost.value && !roles.you && (
        <>
          {connected && !spectator && (
            <Button
              label={`Make ${name} the host`}
              icon={Crown}
              look="bare"
              onClick={() => command("pass the role on", (to) => to.setHost(id))}
            />
          )}
          <Button
            label={`Remove ${name}`}
            icon={UserX}
            look="bare"
            onClick={() => command("remove that player", (to) => to.removePlayer(id))}
          />
        </>
      )}
    </li>
  );
}

function Lobby(): VNode {
  /** Text stands for why there is no list. */
  const listed = useSignal<RoomListing[] | string>("Looking for rooms…");
  useEffect(() => {
    const refresh = async (): Promise<void> => {
      listed.value = await listRooms(SERVER).catch((error) => `The lobby cannot be read: ${reasonOf(error)}.`);
    };
    void refresh();
    const timer = setInterval(refresh, LOBBY_REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const list = listed.value;
  const rooms = typeof list === "string" ? [] : list.filter(({ roomId }) => roomId !== room.value?.roomId);
  return (
    <Section title="Lobby">
      {rooms.length === 0 && <p class="note">{typeof list === "string" ? list : "No other public room is open."}</p>}
      <ul class="cards">
        {rooms.map(({ roomId, title, players, units, width, height }) => (
          <li key={roomId}>
            <a class="card" href={linkTo(roomId)}>
              <b>
                <bdi>{title}</bdi>
              </b>
              <small>
                {plural(players, "player")} · {plural(units, "unit")} · {width}×{height}
              </small>
            </a>
          </li>
        ))}
      </ul>
      <div class="buttons">
        <Button label="New private room" icon={Plus} onClick={startAfresh} />
      </div>
    </Section>
  );
}
