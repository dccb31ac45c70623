// Why the value at the cursor was chosen.

import { $, bdi, el, fill, number, table } from "./dom.js";
import { callAt } from "./saving.js";
import { isImplied, valueOf } from "./sentence.js";
import { LAYERS, level, on, project, state, wordAt } from "./state.js";

const PAUSE = 80; // Milliseconds, so that running along a sentence asks for nothing.
const VOTERS = {
  model: "the model, from like words",
  usage: "how the word is used",
  spelling: "its spelling",
  grammar: "UD’s rules",
  examples: "your corrections",
  input: "an earlier draft",
};
let timer;

const voter = (name) => (project.sources.includes(name) ? name : (VOTERS[name] ?? name));
const weight = (value) => [el("progress", { value }), ` ${value.toFixed(2)}`];
const section = (title, rows) => rows.length > 0 && [el("h4", {}, title), table([], rows)];

function standing(word, layer, origins) {
  const confidence = word.confidence[layer];
  if (layer === "links") return "Each link has the aligner’s probability, or 1 if you made it.";
  if (isImplied(layer)) return "As the tree implies. Edit one to state this sentence’s arguments.";
  if (word.decided.includes(layer)) return el("span", { class: "sure" }, "Your decision. No model will change it.");
  if (confidence === undefined) return word.values[layer] ? "Given in the input, so certain." : "Not annotated.";
  const from = origins.length > 0 && ` Backed by ${origins.map(voter).join("; ")}.`;
  return ["A draft, with confidence ", el("b", { class: level(confidence) }, confidence.toFixed(2)), ".", from];
}

function draw(word, layer, { origins = [], votes = [], counterparts = [], elsewhere = [] }) {
  const own = layer !== "links";
  fill(
    $("why"),
    el("h3", {}, bdi(word.form), el("span", { class: "muted" }, ` · ${LAYERS[layer]} `), valueOf(word, layer)),
    el("p", {}, standing(word, layer, origins)),
    own &&
      section(
        "Votes",
        votes.map(([source, label, value]) => [
          el("bdi", { dir: layer === "head" && "ltr" }, label),
          voter(source),
          weight(value),
        ]),
      ),
    section(
      "Linked words",
      counterparts.map(([source, form, label, value]) => {
        return [[bdi(form), " ", el("span", { class: "muted" }, label !== "_" && label)], source, weight(value)];
      }),
    ),
    own &&
      section(
        "This word in the whole text",
        elsewhere.map(([label, count]) => [bdi(label), `${number(count)}×`]),
      ),
  );
}

on("cursor", () => {
  const [word, { layer }] = [wordAt(), state];
  clearTimeout(timer);
  draw(word, layer, {});
  timer = setTimeout(async () => {
    const reasons = await callAt("why", { word: word.id, layer: layer === "links" ? "upos" : layer }).catch(() => ({}));
    if (word === wordAt() && layer === state.layer) draw(word, layer, reasons);
  }, PAUSE);
});
