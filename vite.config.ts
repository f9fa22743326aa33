import { defineConfig, type Plugin } from "vite";

/** Colyseus's client always imports its WebTransport, input prediction and sign-in. Muster uses none: 6 KB less. */
const leaveOutUnused: Plugin = {
  name: "leave-out-unused",
  load: {
    filter: { id: /@colyseus\/sdk\/build\/(transport\/H3Transport|input\/RoomInput|Auth)\.mjs$/ },
    handler: () => "class Unused {}; export { Unused as H3TransportTransport, Unused as RoomInput, Unused as Auth };",
  },
};

export default defineConfig({
  root: `${import.meta.dirname}/client`,
  // Relative, so that the page also works under a proxy's sub-path.
  base: "./",
  plugins: [leaveOutUnused],
  build: { outDir: "../dist/page", emptyOutDir: true, modulePreload: { polyfill: false }, assetsInlineLimit: 0 },
  worker: { format: "es" },
});
