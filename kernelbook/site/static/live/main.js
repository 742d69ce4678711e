import { addCells } from "./cells.js";
import { Exercise } from "./exercise.js";
import { Explorer } from "./explorer.js";
import { startIfDownloaded } from "./head-start.js";
import { mendPage } from "./labels.js";
import { addLectureTools } from "./lecture.js";
import { showProgress } from "./progress.js";
import { addSaving } from "./save.js";

for (const element of document.querySelectorAll(".kb-explorer")) {
  addLectureTools(new Explorer(element));
}
startIfDownloaded();
for (const box of document.querySelectorAll('.kb-exercise:not([data-input="notebook"])')) {
  new Exercise(box);
}
addSaving();
addCells();
showProgress();
addEventListener("load", mendPage);
