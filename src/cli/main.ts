import { Argument, Command, CommanderError, Option } from "commander";
import { SCOPES } from "../math/distribution.ts";
import { DTYPES } from "../models/card.ts";
import { PAPER_TEMPERATURES } from "../trace/trace.ts";
import { errorMessage, isChangedRow } from "../util/errors.ts";
import { criteria, decimal, decimals, name, repeated, someText, tableFile, wholeNumber } from "./arguments.ts";

const program = new Command("thermoscope")
  .description("What sampling temperature does to a language model.")
  .exitOverride();

const dtype = () => new Option("--dtype <type>", "precision of the weights (default: q8)").choices(DTYPES);
const system = () =>
  new Option("--system <text>", "a system prompt, in place of the template's own").argParser(someText);
const raw = () =>
  new Option("--raw", "no chat template: the model continues the prompt as plain text").conflicts("system");

// Each command is imported when it runs, so that `analyze` does not wait for a model runtime to load.
program
  .command("model")
  .description("download a model, quantize it, and print its folder")
  .argument("<id-or-dir>", "a Hub id, or a folder with safetensors")
  .addOption(dtype())
  .action(async (source, options) => (await import("./model.ts")).model(source, options));

program
  .command("capture")
  .description("generate and record a study; run again, it resumes")
  .requiredOption("--model <id-or-dir>", "a Hub id, a folder with safetensors, or a prepared model")
  .requiredOption("--prompts <file>", "CSV, TSV, JSONL or JSON, or text with a prompt a line")
  .option("--column <name>", "the one that holds the prompts (default: prompt, instruction, text or the like)")
  .requiredOption("--out <study>", "the study's folder")
  .option("--temperatures <list>", "separated by commas; 0 is greedy", decimals, PAPER_TEMPERATURES)
  .option(
    "--sampler <spec>",
    "none (the default), llama.cpp, transformers, or cuts as in top_k=40,top_p=0.95,order=before; repeat it for several",
    repeated,
  )
  .option("--samples <n>", "traces of each prompt, for each sampler at each temperature", wholeNumber(1), 1)
  .option("--max-new-tokens <n>", "the longest trace", wholeNumber(1), 300)
  .option("--seed <n>", "with the prompt and the sampler, picks a trace's draws", wholeNumber(0), 0)
  .option("--limit <n>", "only the first so many prompts", wholeNumber(1))
  .addOption(system())
  .addOption(raw())
  .addOption(dtype())
  .addOption(new Option("--device <name>", "where the model runs").choices(["cpu", "webgpu"]).default("cpu"))
  .option("--batch-size <n>", "traces in flight (default: what memory allows, up to 48)", wholeNumber(1))
  .addOption(
    new Option(
      "--server <url>",
      "have vLLM or llama.cpp write the traces; --model then gives only the tokenizer",
    ).conflicts(["dtype", "device", "batchSize"]),
  )
  .option("--server-model <name>", "the server's name for the model, where it has several")
  .option("--concurrency <n>", "requests at a time (default: 64 for vLLM, llama.cpp's slots)", wholeNumber(1, 4096))
  .option("--retries <n>", "for each request, with the same seed", wholeNumber(0, 20), 5)
  .option("--key-env <name>", "the variable that holds the server's key")
  .action(async (options) => (await import("../capture/capture.ts")).capture(options));

program
  .command("score")
  .description("make a study of supplied texts, as the model reads them; run again, it resumes")
  .requiredOption("--model <id-or-dir>", "a Hub id, a folder with safetensors, or a prepared model")
  .requiredOption(
    "--texts <file>",
    "JSONL or CSV with id, prompt and text, and perhaps prompt_id, temperature and family",
  )
  .requiredOption("--out <study>", "the study's folder")
  .option("--max-tokens <n>", "read only each text's start (default: all of it)", wholeNumber(1))
  .addOption(system())
  .addOption(raw())
  .addOption(dtype())
  .action(async (options) => (await import("../capture/score.ts")).score(options));

program
  .command("import")
  .description("make a study from dumps, or add rankings or ratings to one")
  .argument("[file...]", "studies, trace JSONL, saved replies, rankings or ratings: as files, folders, zips or gzipped")
  .requiredOption("--out <study>", "a new folder, or for rankings and ratings alone, a study")
  .option("--rankings <csv>", "rankings to keep with the study")
  .option("--replace", "where a rater's rank or score differs from the study's, take the new one")
  .option("--temperature <t>", "for traces that state none; or repeat it, once after each file", decimal)
  .option("--prompt <text>", "the one prompt of the replies that state none, so that they can be compared", name)
  .option("--tokenizer <id-or-dir>", "names the tokens of files that have only ids")
  .addOption(
    new Option("--values <kind>", "whether they come before temperature (default: as the source has it)").choices([
      "raw",
      "tempered",
    ]),
  )
  .action(async (files, options, command: Command) => {
    if (files.length === 0 && !options.rankings) command.error("error: give the files to import");
    await (await import("./import.ts")).importFiles(files, options, command);
  });

program
  .command("slim")
  .description("copy a study, naming fewer candidates; every logit stays")
  .argument("<study>")
  .requiredOption("--out <study>", "a new folder")
  .option("--ids <n>", "how many of the top candidates keep their ids", wholeNumber(0), 20)
  .action(async (folder, options) => (await import("./slim.ts")).slim(folder, options));

program
  .command("export")
  .description("print a study as trace JSONL, or write a table of its tokens")
  .argument("<study>")
  .option("--tokens <file>", "write a row for each position, with every metric, as .parquet or .csv", tableFile)
  .addOption(new Option("--scope <scope>", "of those metrics (default: full where there is a tail)").choices(SCOPES))
  .action(async (folder, { tokens, scope }, command: Command) => {
    if (tokens) return (await import("./export-tokens.ts")).exportTokens(folder, tokens, scope);
    if (scope) command.error("error: --scope needs --tokens");
    await (await import("./export.ts")).exportStudy(folder);
  });

program
  .command("analyze")
  .description("print the paper's Tables 1 and 2 for a study")
  .argument("<study>")
  .option("--json", "print the whole report as JSON")
  .addOption(new Option("--scope <scope>", "the paper's head, or the whole vocabulary").choices(SCOPES).default("head"))
  .option("--k <n>", "cut every head to this size", wholeNumber(1))
  .option("--family <name>", "only this family of prompts")
  .option("--conditions <id...>", "the ones to compare, such as 0.8 1.5 1.5,min_p=0.1 (default: those ranked together)")
  .option("--recompute", "ignore the stored features")
  .action(async (folder, options, command: Command) => {
    if (options.k && options.scope === "full") command.error("error: --k cuts the head, so it needs --scope head");
    await (await import("./analyze.ts")).analyze(folder, options);
  });

const figureName = new Argument("<name>");
program
  .hook("preSubcommand", async (_, command) => {
    if (command.name() === "figure") figureName.choices((await import("./figure.ts")).FIGURE_NAMES);
  })
  .command("figure")
  .description("print one of the figures that go past the paper")
  .addArgument(figureName)
  .argument("<study...>")
  .action(async (name, folders) => (await import("./figure.ts")).figure(name, folders));

program
  .command("precision")
  .description("measure how far 8 and 4 bits move p, beside temperature, and note it in the study")
  .argument("<study>")
  .option("--model <id-or-dir>", "the study's checkpoint, where its name does not find it")
  .option("--limit <n>", "the first so many prompts", wholeNumber(1, 64), 8)
  .action(async (folder, options) => (await import("./precision.ts")).precision(folder, options));

program
  .command("judge")
  .description("rank each prompt's traces blind, or score each text: with an LLM, or through files for any other rater")
  .argument("<study>")
  .addOption(
    new Option("--model <name>", "ask this model; run again, it resumes").conflicts(["writePackets", "readBallots"]),
  )
  .option("--url <base>", "an OpenAI-compatible endpoint, such as http://localhost:8080/v1 (default: OpenAI's)")
  .option("--key-env <name>", "the variable that holds the key (default: OPENAI_API_KEY, or with --url, no key)")
  .option("--concurrency <n>", "requests at a time", wholeNumber(1, 256), 4)
  .option("--retries <n>", "for each request", wholeNumber(0, 20), 5)
  .addOption(new Option("--write-packets <dir>", "write blind packets to a new folder").conflicts("readBallots"))
  .option("--per-file <n>", "packets in a file (default: 20 to rank, 30 to score)", wholeNumber(1))
  .option("--read-ballots <file...>", "add ballots on such packets, or a CSV")
  .option("--conditions <id...>", "the ones to judge, such as 0.8 1.5 1.5,min_p=0.1 (default: all but rare ones)")
  .option(
    "--criterion <name>",
    "score and do not rank: coherence, creativity or NAME=MEANING; repeat it for several",
    criteria,
  )
  .option("--rater <name>", "who judges (default: the model's name)", name)
  .option("--panel <name>", "the rater's panel (default: llm with --model, or else the rater's name)", name)
  .option("--seed <n>", "with the rater's name, picks the order of the responses", wholeNumber(0), 0)
  .option("--limit <n>", "only the first so many prompts", wholeNumber(1))
  .action(async (folder, options, command: Command) => {
    if (!options.model && !options.writePackets && !options.readBallots) {
      command.error("error: give --model, --write-packets or --read-ballots");
    }
    if (options.writePackets && !options.rater) command.error("error: --write-packets needs --rater");
    // A rater who goes through files may be a person or a model, and must not be averaged with the other kind.
    const panel = options.panel ?? (options.model ? "llm" : (options.rater ?? ""));
    await (await import("./judge.ts")).judge(folder, { ...options, panel });
  });

program
  .command("serve")
  .description("open the explorer on localhost")
  .argument("[study...]", "studies' folders (default: the bundled ones)")
  .option("--port <n>", "0 picks a free one", wholeNumber(0, 65535), 4173)
  .action(async (folders, options) => (await import("./serve.ts")).serve(folders, options));

program
  .command("build")
  .description("write the explorer as a static site")
  .argument("[study...]", "studies' folders (default: the bundled ones)")
  .requiredOption("--out <dir>", "a new folder")
  .option("--model <id-or-dir>", "a model for Live; repeat it for several", repeated)
  .option("--url <address>", "where the site will be published, for the picture of its social preview")
  .action(async (folders, options) => (await import("./build.ts")).build(folders, options));

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`thermoscope: standard output: ${errorMessage(error)}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

function explainFailure(error: unknown): string {
  const message = errorMessage(error);
  if (isChangedRow(error))
    return `${message}; to correct the study, give a CSV to \`thermoscope import\` with --replace`;
  if (!/Cannot find module .*onnxruntime_binding/.test(message)) return message;
  return `ONNX Runtime has no build for ${process.platform} on ${process.arch}, so no command can run a model here; use Live, or capture with --server`;
}

try {
  await program.parseAsync();
} catch (error) {
  // Commander has already printed its own message.
  if (!(error instanceof CommanderError)) console.error(`thermoscope: ${explainFailure(error)}`);
  process.exitCode = error instanceof CommanderError ? error.exitCode && 2 : 1;
}
