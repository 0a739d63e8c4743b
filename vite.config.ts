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
  ],
  server: { headers: ISOLATION_HEADERS },
  // Found only when the worker starts, it would reload the page in the middle of a run.
  optimizeDeps: { include: ["@huggingface/transformers"] },
  worker: { format: "es" },
  build: { assetsInlineLimit: 0 },
});
