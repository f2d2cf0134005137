// Configures the custom elements manifest analyzer. It reads the source file, because minification removes JSDoc comments.

export default {
  globs: ["static/partition-lab.js"],
  outdir: "dist",
  packagejson: false,
  quiet: true,
  plugins: [
    {
      name: "built-paths",
      /** @param {{ customElementsManifest: { modules: unknown } }} context */
      packageLinkPhase({ customElementsManifest: manifest }) {
        manifest.modules = JSON.parse(JSON.stringify(manifest.modules).replaceAll('"static/', '"dist/'));
      },
    },
  ],
};
