// Node takes about a millisecond for each module that it loads, and `dump` needs some seventy. That
// is most of its time on a small cubin, so all that it needs ships as one file.
// These are the modules that it always loads. What they import comes with them.
const FOR_DUMP = [
  /commander|rolldown/,
  /codec[\\/]dist[\\/]index/,
  /asm[\\/]dist[\\/]comments/,
  /cli[\\/]dist[\\/](program|commands[\\/]dump)\.js/,
];

/** commander loads child_process, and with it all of Node's networking, for a feature that we do not use. */
const lazyChildProcess = {
  name: "lazy-child-process",
  transform: (code, id) =>
    id.includes("commander")
      ? code.replace("require('node:child_process')", "{ get spawn() { return $&.spawn; } }")
      : undefined,
};

export default {
  input: { warpsmith: "dist/index.js" },
  platform: "node",
  plugins: [lazyChildProcess],
  checks: { ineffectiveDynamicImport: false },
  // These have dependencies of their own, and all must throw the same InputError.
  external: [/^@warpsmith\/core/, "@warpsmith/cubin/containers", "@warpsmith/run/gpu"],
  output: {
    // Beside the modules, so that paths relative to them still hold.
    dir: "dist",
    chunkFileNames: "warpsmith-[name].js",
    codeSplitting: { groups: [{ name: "common", test: (id) => FOR_DUMP.some((path) => path.test(id)) }] },
    postBanner: "// Includes commander, which is under the MIT licence: see its package.",
  },
};
