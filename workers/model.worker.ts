import { expose } from "comlink";
import { LiveSession } from "../src/models/runtime/live-session.ts";

expose(new LiveSession());
