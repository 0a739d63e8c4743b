import { expose } from "comlink";
import { FigureBuilder } from "../src/figures/builder.ts";

expose(new FigureBuilder());
