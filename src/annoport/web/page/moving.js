// Going from word to word and from sentence to sentence, and the queue.

import { call } from "./api.js";
import { $, counted, fill, number, say } from "./dom.js";
import { ask, matching } from "./prompt.js";
import { callAt, inTurn, report, store } from "./saving.js";
import { hiddenSources, LAYERS, level, on, point, project, queue, samePlace } from "./state.js";
import { show, state, uncheckedLayers, weakest } from "./state.js";

const QUEUES = {
  useful: "Most useful first",
  unfinished: "In text order",
  skipped: "Skipped",
  search: "Search results",
};
const PLANNING_PAUSE = 400; // Milliseconds. The next sentence is chosen while this one is read.
let planning;

export const queueName = () => QUEUES[queue.get().kind];

export function stepLayer(step) {
  const layers = Object.keys(LAYERS);
  point(state.id, layers.at((layers.indexOf(state.layer) + step) % layers.length));
}

export function nextDoubt() {
  const { words } = state.view;
  const doubtful = (word) => ["middling", "low"].includes(level(weakest(word).confidence));
  const word = [...words.slice(state.id), ...words.slice(0, state.id)].find(doubtful);
  if (word) point(word.id, weakest(word).layer);
  else say("No tag or arc in this sentence is in doubt.");
}

export function goTo(place, id) {
  return inTurn(async () => {
    show(await callAt("sentence", { place }));
    if (id) point(id);
  });
}

export function step(to) {
  return inTurn(async () => {
    const view = await callAt("move", { to });
    say(view ? "" : `There is no ${to} sentence.`);
    if (view) show(view);
  });
}

export async function find() {
  const options = (text) => (text.trim() ? [{ label: text, detail: "go there", value: text }] : []);
  const name = await ask({ question: "Go to a sentence", options, hint: "Give its name, its verse or its number." });
  if (name) inTurn(async () => show(await callAt("sentence", { place: await call("find", { name }) })));
}

/** The queue's next sentence, or null. A queue that is a list of places is gone through once, from start to end. */
async function following() {
  const { kind, places, reached } = queue.get();
  let view = null;
  if (places) {
    // A sentence that was opened out of turn must not use up the one that is waiting.
    const next = reached + (state.view && samePlace(places[reached], state.view.place) ? 1 : 0);
    queue.set({ kind, places, reached: next });
    if (places[next]) view = await callAt("sentence", { place: places[next] });
  } else {
    view = await callAt("move", { to: kind });
  }
  if (!view) say("That is the end of this queue. Press q to choose another.", "saved");
  return view;
}

const showFollowing = async () => show((await following()) ?? state.view ?? (await callAt("move", { to: "next" })));

export function finish(kind) {
  const { view } = state;
  const layers = Object.keys(LAYERS).filter((layer) => layer !== "links" && !uncheckedLayers.get().includes(layer));
  return inTurn(async () => {
    if (!samePlace(view.place, state.view.place)) return;
    await store(view, { kind, layers }, `${kind === "accept" ? "accepted" : "skipped"} ${view.name}`, following);
  });
}

export function startQueue(kind, places) {
  return inTurn(async () => {
    if (places?.length === 0) return say("That queue is empty.");
    queue.set({ kind, places, reached: 0 });
    say("");
    if (places) show(await callAt("sentence", { place: places[0] }));
    else await showFollowing();
  });
}

export async function chooseQueue() {
  const options = ["useful", "unfinished", "skipped"].map((kind) => ({
    label: QUEUES[kind],
    value: kind,
    current: kind === queue.get().kind,
  }));
  const hint = "A search’s results can be a queue too.";
  const kind = await ask({ question: "Queue", options: (text) => matching(options, text), hint });
  if (kind) startQueue(kind, kind === "skipped" ? await call("skipped") : undefined);
}

export async function toggleSource() {
  const hidden = hiddenSources.get();
  const options = project.sources.map((name) => ({
    label: name,
    detail: hidden.includes(name) ? "show" : "hide",
    value: name,
  }));
  const name = await ask({ question: "Show or hide a source", options: (text) => matching(options, text) });
  if (!name) return;
  hiddenSources.set(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
  goTo(state.view.place);
}

/** Show the sentence that the address names, or else the queue's first. */
export function arrive() {
  return inTurn(async () => {
    const place = location.hash
      .match(/^#(\d+),(\d+)$/)
      ?.slice(1)
      .map(Number);
    const view = place && (await callAt("sentence", { place }).catch(() => null));
    if (view) show(view);
    else await showFollowing();
  });
}

on("view", () => {
  const { accepted, skipped, total } = state.view.tally;
  const { places, reached } = queue.get();
  Object.assign($("progress"), { max: places?.length ?? total, value: reached || (places ? 0 : accepted + skipped) });
  const tally = `${number(accepted)} of ${counted(total, "sentence")} accepted${skipped ? `, ${number(skipped)} skipped` : ""}`;
  fill($("tally"), places && `${number(reached)} of ${number(places.length)} done · `, tally);
});
on("arrival", () => {
  clearTimeout(planning);
  if (queue.get().kind === "useful") planning = setTimeout(() => callAt("plan").catch(report), PLANNING_PAUSE);
});
addEventListener("popstate", arrive);
