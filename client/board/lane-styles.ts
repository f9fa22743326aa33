// How lanes and players look. Every lane has a shape as well as a hue, so no colour has to be told apart alone.

/** Blue is left for the units that nobody owns. */
export const PLAYER_HUES = ["orange", "green", "pink", "sky", "red", "yellow", "indigo", "ink"] as const;
/** For lanes that are not built in. No built-in lane has any of them. */
const CUSTOM_HUES = ["violet", "lime", "magenta", "olive", "coral", "forest", "lilac", "indigo"] as const;
export const HUES = ["blue", ...PLAYER_HUES, ...CUSTOM_HUES] as const;
export type Hue = (typeof HUES)[number];

/** A polygon about the origin, with about the area of a circle of radius 1. */
export type Corners = readonly (readonly [x: number, y: number])[];

export interface LaneStyle {
  hue: Hue;
  /** Without them, a circle. */
  corners?: Corners;
}

/** `turned` is in sides, from having a corner on top. */
function polygon(sides: number, radius: number, turned = 0): Corners {
  return Array.from({ length: sides }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + turned)) / sides;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

function star(points: number, outer: number, inner: number, turned = 0): Corners {
  const dents = polygon(points, inner, turned + 0.5);
  return polygon(points, outer, turned).flatMap((tip, at) => [tip, dents[at]]);
}

const CUSTOM_SHAPES: readonly Corners[] = [
  star(5, 1.3, 0.72),
  star(4, 1.35, 0.68),
  polygon(3, 1.3, 0.25),
  polygon(3, 1.3, 0.75),
  star(4, 1.4, 0.68, 0.5),
  star(6, 1.25, 0.74),
  polygon(5, 1.1, 0.5),
  star(8, 1.2, 0.8),
];

const BUILT_IN_STYLES = new Map<string, LaneStyle>([
  ["live", { hue: "blue" }],
  ["resolve", { hue: "pink", corners: polygon(6, 1.06) }],
  ["on-conflict", { hue: "red", corners: polygon(4, 1.16) }],
  ["periodic", { hue: "green", corners: polygon(4, 1.16, 0.5) }],
  ["local", { hue: "sky", corners: polygon(3, 1.3) }],
  ["learned", { hue: "orange", corners: polygon(3, 1.3, 0.5) }],
  ["imported", { hue: "ink", corners: polygon(5, 1.1) }],
]);

/** A style's shape as an SVG path. */
export function pathOf({ corners }: LaneStyle): string {
  return corners ? `M${corners.join(" ")}z` : "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z";
}

/** Gives each lane its style. Lanes that are not built in get theirs in the order of `lanes`. */
export function assignStyles(lanes: readonly string[]): (lane: string) => LaneStyle {
  const custom = [...new Set(lanes).difference(BUILT_IN_STYLES)];
  return (lane) => {
    const at = Math.max(custom.indexOf(lane), 0);
    // Once the hues run out they repeat with other shapes, so that no two lanes have both in common.
    const corners = CUSTOM_SHAPES[(at + Math.floor(at / CUSTOM_HUES.length)) % CUSTOM_SHAPES.length];
    return BUILT_IN_STYLES.get(lane) ?? { hue: CUSTOM_HUES[at % CUSTOM_HUES.length], corners };
  };
}

export function playerHue(colour: number): Hue {
  return PLAYER_HUES[colour % PLAYER_HUES.length];
}
