// Makes the project's pictures from the real app: `npm run pictures`, or only some, as in `npm run pictures -- talk`.
import { Argument, program } from "commander";
import { makeFrontPictures } from "./front-pictures.ts";
import { makeFigurePictures, makeStudyPictures, makeTalkPictures } from "./manual-pictures.ts";

const SETS: Record<string, () => Promise<void>> = {
  front: makeFrontPictures,
  talk: makeTalkPictures,
  figures: makeFigurePictures,
  study: makeStudyPictures,
};

const names = Object.keys(SETS);
const [wanted] = program.addArgument(new Argument("[set...]").choices(names).default(names)).parse().processedArgs;
for (const name of wanted) {
  await SETS[name]();
  console.log(`Made the pictures of "${name}".`);
}
