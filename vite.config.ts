import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { ISOLATION_HEADERS } from "./src/server/http.ts";
import { serveModels } from "./src/server/models.ts";

export default defineConfig({
  base: "./",
  // Routes live in the fragment, so a missing file can be a real 404.
  appType: "mpa",
  plugins: [
    react(),
    {
      name: "thermoscope-models",
      configureServer: (server) => void server.middlewares.use(serveModels),
      configurePreviewServer: (server) => void server.middlewares.use(serveModels),
    },
    {
      // Vite bundles a worker apart, with its own copy of all that it imports. As a chunk it shares the page's.
      name: "thermoscope-shared-worker",
      apply: "build",
      enforce: "pre",
      load(id) {
        const [path, query] = id.split("?");
        if (query !== "worker&url") return;
        return `export default import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: "chunk", id: path })}`;
      },
    },
    {
      name: "thermoscope-release",
      generateBundle: {
        order: "post",
        // The files that "Prepare for offline" stores. Their names change with their contents.
        handler(_, bundle) {
          const assets = Object.keys(bundle).filter((path) => path.startsWith("assets/"));
          this.emitFile({ type: "asset", fileName: "release.json", source: JSON.stringify(assets.sort()) });
        },
      },
    },
  ],
  server: { headers: ISOLATION_HEADERS },
  // Found only when the worker starts, it would reload the page in the middle of a run.
  optimizeDeps: { include: ["@huggingface/transformers"] },
  worker: { format: "es" },
  build: {
    assetsInlineLimit: 0,
    rolldownOptions: {
      input: { index: "index.html", offline: "workers/offline.worker.ts" },
      // A service worker has to keep its name, and stand above all that it answers for.
      output: { entryFileNames: ({ name }) => (name === "offline" ? "offline.js" : "assets/[name]-[hash].js") },
    },
  },
});
