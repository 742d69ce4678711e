// Typeset pages' formulas for typesetting.py: JSON in, JSON out. The argument is MathJax's folder.
import { readFileSync } from "node:fs";
import process from "node:process";
import { json } from "node:stream/consumers";
import { runInThisContext } from "node:vm";

const PARTS = ["adaptors/liteDOM", "input/tex", "output/chtml", "a11y/assistive-mml"];
const X_HEIGHT = 0.442; // Of MathJax's font, in ems.
const folder = process.argv[2];
const { config, pages } = await json(process.stdin);
const run = (path) => runInThisContext(readFileSync(path, "utf8"), path);

globalThis.MathJax = {
  tex: config.tex ?? {},
  loader: {
    load: [...PARTS, ...(config.loader?.load ?? [])],
    paths: { mathjax: folder },
    require: run,
  },
  startup: { typeset: false },
};
run(`${folder}/startup.js`);
const { startup, config: settings, _: modules } = globalThis.MathJax;
await startup.promise;
const { adaptor } = startup;

/** Each page has its own labels and macros, and a stylesheet of just the characters that it uses. */
async function typeset({ formulas, fonts }) {
  const font = new modules.output.chtml.fonts.tex_ts.TeXFont({ fontURL: fonts });
  settings.chtml = { ...config.chtml, scale: 1, matchFontHeight: false, font };
  startup.input = startup.getInputJax();
  startup.output = startup.getOutputJax();
  const document = startup.getDocument(formulas.map((tex) => `<p>${tex}</p>`).join(""));
  await modules.mathjax.mathjax.handleRetriesFor(() => document.render());
  // MathJax would measure the text around each formula, to match its height. The unit ex does that.
  const size = `mjx-container { font-size: ${((config.chtml?.scale ?? 1) / X_HEIGHT).toFixed(3)}ex; }`;
  const style = adaptor.textContent(startup.output.styleSheet(document)) + size;
  return {
    formulas: adaptor.childNodes(adaptor.body(document.document)).map((p) => adaptor.innerHTML(p)),
    style: style.replace(/\s*\n\s*/g, ""),
  };
}

const results = [];
for (const page of pages) results.push(await typeset(page));
process.stdout.write(JSON.stringify(results));
