import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "./views/shell/signs.css";
import "./views/shell/base.css";
import "./views/shell/shell.css";
import "./charts/charts.css";
import "./views/reading/reading.css";
import "./views/inspector/inspector.css";
import "./views/explore/explore.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./views/shell/App.tsx";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
