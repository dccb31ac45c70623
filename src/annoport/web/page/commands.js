// Every command, with its key and its button. The help is made from the same table.

import { $, button, el, fill, showPanel, table } from "./dom.js";
import { editLayer, mergeSentences, mergeWords, splitSentence, splitWord } from "./editing.js";
import { previewLikeCases } from "./like.js";
import { chooseQueue, find, finish, nextDoubt, queueName, step, stepLayer, toggleSource } from "./moving.js";
import { openExport, openRetraining } from "./panels.js";
import { scrollPicture, toggleOverview } from "./picture.js";
import { report, revert } from "./saving.js";
import { openSearch } from "./search.js";
import { chooseLayers } from "./sentence.js";
import { LAYERS, on, point, project, state } from "./state.js";

const sideways = (rightward) => point(state.id + (state.view.rightToLeft === rightward ? -1 : 1));
const layer = (key, name, label, help) =>
  name in LAYERS && { key, label, help, bar: "label", run: () => editLayer(name) };

// `bar` names where the button goes, and `also` lists other keys. Only a command that `repeats` can be held down.
const COMMANDS = {
  Move: [
    { key: "ArrowLeft", help: "The word to the left", run: () => sideways(false), repeats: true },
    { key: "ArrowRight", help: "The word to the right", run: () => sideways(true), repeats: true },
    { key: "ArrowUp", help: "The word before", run: () => point(state.id - 1), repeats: true },
    { key: "ArrowDown", help: "The word after", run: () => point(state.id + 1), repeats: true },
    { key: "Home", help: "The first word", run: () => point(1) },
    { key: "End", help: "The last word", run: () => point(Infinity) },
    { key: "PageUp", help: "Scroll the picture up", run: () => scrollPicture(-1), repeats: true },
    { key: "PageDown", help: "Scroll the picture down", run: () => scrollPicture(1), repeats: true },
    { key: "w", help: "Why: the next column", run: () => stepLayer(1), repeats: true },
    { key: "W", help: "Why: the column before", run: () => stepLayer(-1), repeats: true },
    { key: "p", label: "Previous", help: "The sentence before", bar: "move", run: () => step("previous") },
    { key: "n", label: "Next", help: "The sentence after", bar: "move", run: () => step("next") },
    { key: "g", label: "Go to", help: "Go to a sentence", bar: "move", run: find },
    { key: "d", label: "Next doubt", help: "The next doubtful word", bar: "move", run: nextDoubt, repeats: true },
    { key: "z", label: "Overview", help: "Fit the picture, or not", bar: "move", run: toggleOverview },
    project.sources.length > 0 && {
      key: "v",
      label: "Sources",
      help: "Show or hide a source",
      bar: "move",
      run: toggleSource,
    },
  ],
  Edit: [
    { key: "Enter", help: "The value at the cursor", run: () => editLayer() },
    layer("t", "upos", "Tag"),
    layer("h", "head", "Head"),
    layer("r", "deprel", "Relation"),
    layer("l", "lemma", "Lemma"),
    layer("f", "feats", "Features"),
    layer("e", "NER", "Entity"),
    layer("a", "ArgOf", "Argument"),
    layer("k", "links", "Link", "Make or cut a link"),
    { key: "s", label: "Split", help: "Split the word", bar: "structure", run: splitWord },
    { key: "m", label: "Merge", help: "Merge with the next word", bar: "structure", run: mergeWords },
    { key: "S", label: "Split sentence", help: "Begin a sentence at this word", bar: "structure", run: splitSentence },
    { key: "M", label: "Merge sentence", help: "Merge with the next sentence", bar: "structure", run: mergeSentences },
    { key: "c", label: "Like cases", help: "Repeat the last fix on like cases", bar: "history", run: previewLikeCases },
  ],
  Review: [
    { key: "u", also: ["Ctrl+z"], label: "Undo", bar: "history", run: () => revert(false) },
    { key: "U", also: ["Ctrl+Z", "Ctrl+y"], label: "Redo", bar: "history", run: () => revert(true) },
    { key: "x", label: "Skip", help: "Skip, and go on", bar: "finish", run: () => finish("skip") },
    {
      key: "y",
      label: "Accept",
      help: "Accept the ticked columns, and go on",
      bar: "finish",
      kind: "primary",
      run: () => finish("accept"),
    },
    { key: "Y", help: "Tick or untick a column", run: chooseLayers },
    { key: "q", label: el("span", { id: "queue" }), help: "Choose the queue", bar: "queue", run: chooseQueue },
    { key: "/", label: "Search", bar: "top", run: openSearch },
    { key: "R", label: "Retrain", bar: "top", run: openRetraining },
    { key: "E", label: "Export", bar: "top", run: openExport },
    { key: "?", label: "Keys", help: "This list", bar: "top", run: showHelp },
  ],
};
const commands = Object.values(COMMANDS).flat().filter(Boolean);
const ARROWS = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
const keycap = (key) => el("kbd", {}, ARROWS[key] ?? key.replace(/^[A-Z]$/, "⇧$&"));

function showHelp() {
  const rows = (own) => own.filter(Boolean).map(({ key, label, help }) => [keycap(key), help ?? label]);
  const columns = Object.entries(COMMANDS).map(([title, own]) =>
    el("div", {}, el("h4", {}, title), table([], rows(own))),
  );
  const mouse =
    "With the mouse: click a label to see why it was chosen, and double-click to change it. Drag from a head to " +
    "its dependent, or between a word and its translation.";
  showPanel("Keys", el("div", { class: "columns results" }, columns), el("p", { class: "muted" }, mouse));
}

async function run(command) {
  try {
    if (state.view) await command.run();
  } catch (error) {
    report(error);
  }
}

/** On a keyboard for another script, a letter key counts by its position. */
function keyOf(event) {
  const foreign = /^[^ -~]+$/.test(event.key) && /^Key[A-Z]$/.test(event.code);
  let key = foreign ? event.code.at(-1) : event.key;
  if (/^[a-z]$/i.test(key)) key = event.shiftKey ? key.toUpperCase() : key.toLowerCase();
  return (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + key;
}

addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (event.altKey || document.querySelector("dialog[open]") || (key === "Enter" && event.target.closest("button")))
    return;
  const command = commands.find((one) => one.key === key || one.also?.includes(key));
  if (!command) return;
  event.preventDefault();
  if (command.repeats || !event.repeat) run(command);
});

for (const bar of document.querySelectorAll("[data-commands]")) {
  const one = (command) => {
    const made = button([command.label, " ", keycap(command.key)], () => run(command), command.kind);
    made.title = command.help ?? "";
    made.addEventListener("mousedown", (event) => event.preventDefault()); // Or Enter would press it again.
    return made;
  };
  fill(bar, commands.filter((command) => command.bar === bar.dataset.commands).map(one));
}
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("mousedown", (event) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    if (event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom) dialog.close();
  });
}
on("view", () => fill($("queue"), queueName()));
