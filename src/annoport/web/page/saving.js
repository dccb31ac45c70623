// Requests that change or replace the sentence on show. They run one at a time, in the order of the keys pressed.

import { call, Refusal } from "./api.js";
import { counted, say } from "./dom.js";
import { done, hiddenSources, project, samePlace, show, state, undone } from "./state.js";

const REMEMBERED_ACTIONS = 1000;
let last = Promise.resolve();
let waiting = 0;

export function report(error) {
  say(error.message, "error");
  if (!(error instanceof Refusal)) console.error(error);
}

export function inTurn(work) {
  document.body.ariaBusy = String(++waiting > 0);
  last = last
    .then(work)
    .catch(report)
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
  return last;
}

export const callAt = (path, body = {}) =>
  call(path, { place: state.view?.place, hidden: hiddenSources.get(), ...body });

export function remember(action, label) {
  done.set([...done.get(), { action, label, place: state.view.place }].slice(-REMEMBERED_ACTIONS));
  undone.set([]);
}

/**
 * Store an edit that was made while `seen` was on show. Call it in turn. Throws if nothing was stored.
 * `onward` may find another sentence to show instead of the edited one.
 */
export async function store(seen, edit, label, onward) {
  const before = state.view;
  if (!samePlace(seen.place, before.place) || seen.words.length !== before.words.length) {
    throw new Refusal(0, { error: "The sentence changed while you were typing, so that edit was not saved." });
  }
  const saved = await callAt("edit", { revision: before.revision, edit, leaving: !!onward }).catch(async (error) => {
    if (error.status === 409) show(await callAt("sentence"));
    throw error;
  });
  remember(saved.action, label);
  state.likeness = saved.likeness && { ...saved.likeness, label };
  const redrawn = onward ? [] : redrawnArcs(before.words, saved.view.words, edit);
  offerAgain(edit, saved.view);
  const redrew = redrawn.length ? ` The model redrew ${counted(redrawn.length, "arc")} around it.` : "";
  say(`Saved: ${label}.${redrew}${saved.likeness ? " Press c to fix like cases." : ""}`, "saved");
  if (!onward) return show(saved.view, redrawn);
  let next = null;
  try {
    next = await onward();
  } finally {
    show(next ?? (await callAt("sentence")));
  }
}

function redrawnArcs(before, after, edit) {
  if (before.length !== after.length) return [];
  const differs = (word) =>
    ["head", "deprel"].some((layer) => word.values[layer] !== before[word.id - 1].values[layer]);
  return after.filter((word) => word.id !== edit.word && differs(word)).map((word) => word.id);
}

/** A label that was typed once is offered from then on. */
function offerAgain(edit, view) {
  const layer = edit.kind === "entity" ? "NER" : edit.layer;
  if (!(layer in project.inventory)) return;
  const labels = (edit.type ?? view.words[edit.word - 1].values[layer]).split("|").filter(Boolean);
  project.inventory[layer] = [...new Set([...project.inventory[layer], ...labels])].sort();
}

export function revert(redo) {
  const [from, to] = redo ? [undone, done] : [done, undone];
  return inTurn(async () => {
    const step = from.get().at(-1);
    if (!step) return say(`There is nothing to ${redo ? "redo" : "undo"} in this tab.`);
    const view = await callAt("revert", { action: step.action, redo, place: step.place }).catch((error) => {
      if (error.status === 409) from.set(from.get().slice(0, -1));
      throw error;
    });
    from.set(from.get().slice(0, -1));
    to.set([...to.get(), step]);
    state.likeness = null;
    show(view);
    say(`${redo ? "Redone" : "Undone"}: ${step.label}.`, "saved");
  });
}
