// What the page shows, and what it remembers.

import { call } from "./api.js";

export const project = await call("project");

/** A value that outlives a reload. Each folder has its own. */
function remembered(storage, name, initial) {
  const key = `annoport 1 ${project.identity} ${name}`;
  let value = JSON.parse(storage.getItem(key)) ?? initial;
  return {
    get: () => value,
    set(changed) {
      value = changed;
      storage.setItem(key, JSON.stringify(value));
    },
  };
}

export const hiddenSources = remembered(localStorage, "hidden sources", []);
export const uncheckedLayers = remembered(localStorage, "unchecked layers", []);
export const queue = remembered(sessionStorage, "queue", { kind: "useful" });
export const done = remembered(sessionStorage, "done", []);
export const undone = remembered(sessionStorage, "undone", []);
export const lastSearch = remembered(sessionStorage, "search", { request: "", keys: "" });

export const LAYERS = {
  lemma: "Lemma",
  upos: "Tag",
  ...(project.hasXpos && { xpos: "XPOS" }),
  head: "Head",
  deprel: "Relation",
  feats: "Features",
  NER: "Entity",
  ArgOf: "Argument of",
  ...(project.sources.length > 0 && { links: "Links" }),
};

export const state = {
  view: null,
  id: 1, // Of the word at the cursor.
  layer: "upos",
  redrawn: [], // The words whose arcs the model changed after the last edit.
  likeness: null, // What the last fix has in common with others.
};

const changes = new EventTarget();
export const on = (change, listener) => changes.addEventListener(change, listener);
const announce = (change) => changes.dispatchEvent(new Event(change));
export const wordAt = (id = state.id) => state.view.words[id - 1];
export const samePlace = (one, other) => String(one) === String(other);

export function show(view, redrawn = []) {
  const arrived = !samePlace(view.place, state.view?.place);
  if (location.hash !== `#${view.place}`)
    history[state.view ? "pushState" : "replaceState"](null, "", `#${view.place}`);
  Object.assign(state, { view, redrawn });
  announce("view");
  announce("written");
  if (arrived) announce("arrival");
  point(arrived ? 1 : state.id);
}

export function point(id, layer = state.layer) {
  Object.assign(state, { id: Math.min(Math.max(id, 1), state.view.words.length), layer });
  announce("cursor");
}

/** How a confidence is coloured, as in the picture. What is certain has none. */
export function level(confidence) {
  return confidence === undefined ? "" : confidence >= 0.8 ? "high" : confidence >= 0.5 ? "middling" : "low";
}

/** The least confidence in a word's tag and arc, and the layer that has it. */
export function weakest(word) {
  const layers = ["upos", "head", "deprel"].filter((layer) => layer in word.confidence);
  const layer = layers.sort((one, other) => word.confidence[one] - word.confidence[other])[0];
  return { layer, confidence: word.confidence[layer] };
}
