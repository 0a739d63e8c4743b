import { expose } from "comlink";
import { LiveSession } from "../src/engine/live-session.ts";

expose(new LiveSession());
