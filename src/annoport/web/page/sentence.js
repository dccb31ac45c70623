// The sentence as running text, and as a table with a row for each word.

import { $, bdi, el, fill, patch } from "./dom.js";
import { editLayer } from "./editing.js";
import { ask, matching } from "./prompt.js";
import { LAYERS, level, on, point, state, uncheckedLayers, weakest, wordAt } from "./state.js";

const linksOf = (word) =>
  state.view.sources.flatMap(({ forms, links }) =>
    links.filter(({ id, likely }) => id === word.id && likely).map((link) => ({ ...link, form: forms[link.position] })),
  );
const listed = (items) => items.map((item, n) => [n > 0 && ", ", item]);

/** A word's value in a layer, with other words named rather than numbered. */
export function valueOf(word, layer) {
  const value = word.values[layer];
  if (layer === "links") return listed(linksOf(word).map(({ form }) => bdi(form)));
  if (layer === "head") return value === "0" ? "root" : value && [`${value} `, bdi(wordAt(Number(value)).form)];
  if (layer === "NER") return value === "O" ? "–" : value;
  if (layer === "feats") return value.replaceAll("|", " ");
  if (layer === "upos" || layer === "deprel") return value;
  if (layer !== "ArgOf") return bdi(value);
  return listed(
    Object.entries(word.arguments).map(([id, label]) => [bdi(wordAt(id)?.form ?? id), label !== "_" && ` (${label})`]),
  );
}

export function isImplied(layer) {
  return layer === "ArgOf" && state.view.impliedArguments;
}

function cell(word, layer) {
  const decided = layer === "links" ? linksOf(word).some((link) => link.decided) : word.decided.includes(layer);
  const kind = isImplied(layer) ? "muted" : decided ? "sure" : level(word.confidence[layer]);
  return el("td", { class: kind, "data-layer": layer }, valueOf(word, layer));
}

function row(word) {
  const form = el("th", { scope: "row" }, bdi(word.form));
  return el(
    "tr",
    {},
    el("td", { class: "muted" }, word.id),
    form,
    Object.keys(LAYERS).map((layer) => cell(word, layer)),
  );
}

function token([form, first, last, spaceAfter]) {
  const doubts = state.view.words.slice(first - 1, last).map((word) => weakest(word).confidence ?? 1);
  const attributes = { class: level(Math.min(...doubts)), onclick: () => point(first) };
  return [el("span", attributes, form), spaceAfter && " "];
}

function toggleLayer(layer) {
  const unchecked = uncheckedLayers.get();
  uncheckedLayers.set(unchecked.includes(layer) ? unchecked.filter((other) => other !== layer) : [...unchecked, layer]);
  drawHeadings();
}

export async function chooseLayers() {
  const options = Object.entries(LAYERS)
    .filter(([layer]) => layer !== "links")
    .map(([value, label]) => {
      return { label, value, detail: uncheckedLayers.get().includes(value) ? "stays a draft" : "becomes certain" };
    });
  const layer = await ask({ question: "Switch what accepting confirms", options: (text) => matching(options, text) });
  if (layer) toggleLayer(layer);
}

function drawHeadings() {
  const heading = ([layer, name]) => {
    const checked = !uncheckedLayers.get().includes(layer);
    const box = el("input", { type: "checkbox", checked, tabindex: "-1", onchange: () => toggleLayer(layer) });
    const title = "If ticked, accepting a sentence makes this column certain";
    return el("th", {}, layer === "links" ? name : el("label", { title }, box, name));
  };
  fill($("words").tHead, el("tr", {}, el("th"), el("th", {}, "Word"), Object.entries(LAYERS).map(heading)));
}

on("view", () => {
  const { name, status, tokens, words, sources, rightToLeft } = state.view;
  fill($("name"), name);
  fill($("status"), status).dataset.status = status ?? "";
  fill($("text"), tokens.map(token)).dir = rightToLeft ? "rtl" : "ltr";
  fill(
    $("translations"),
    sources.map((source) => el("p", {}, el("b", {}, source.name), el("span", { dir: "auto" }, source.text))),
  );
  patch($("words").tBodies[0], words.map(row));
});

on("cursor", () => {
  const own = $("words").tBodies[0].rows[state.id - 1];
  const cursor = own.querySelector(`[data-layer="${state.layer}"]`);
  const spelled = $("text").children[state.view.tokens.findIndex(([, , last]) => last >= state.id)];
  for (const old of document.querySelectorAll("#words .current, #text .current")) old.classList.remove("current");
  for (const element of [own, cursor, spelled]) element.classList.add("current");
  for (const element of [cursor, spelled]) element.scrollIntoView({ block: "nearest", inline: "nearest" });
});

$("words").tBodies[0].addEventListener("click", ({ target }) => {
  const own = target.closest("td, th");
  if (own) point(own.parentNode.sectionRowIndex + 1, own.dataset.layer);
});
$("words").addEventListener("dblclick", ({ target }) => target.closest("[data-layer]") && editLayer());

drawHeadings();
