// The one way in which the page asks for a value: type to narrow a list, then Enter, a click, or a word in the picture.

import { $, bdi, el, fill } from "./dom.js";

let open = null;
export const isAsking = () => open !== null;

/**
 * Resolves to the chosen option's `value`, or to null. `options(text)` gives `{ label, detail, value }`, with
 * `current` to start on it, `spot` for its word in the picture, or `insert` to put that text in the box instead.
 * Typing replaces the first `text`, unless that is there to `amend`.
 */
export function ask({ question, options, text = "", hint = "", amend = false }) {
  close(null);
  fill($("question"), question);
  fill($("hint"), hint, " Enter chooses, Esc cancels.");
  $("prompt").hidden = false;
  $("answer").value = text;
  $("answer").focus();
  if (!amend) $("answer").select();
  return new Promise((resolve) => {
    open = { resolve, options };
    list();
  });
}

/** The options that begin with what was typed, then those that have it inside. */
export function matching(options, typed) {
  const text = typed.trim().toLowerCase();
  const rank = (option) => {
    const names = (option.names ?? [option.label]).map((name) => String(name).toLowerCase());
    const tests = [(name) => name === text, (name) => name.startsWith(text), (name) => name.includes(text)];
    return tests.findIndex((test) => names.some(test));
  };
  return options.filter((option) => rank(option) >= 0).sort((one, other) => rank(one) - rank(other));
}

/** Choose the option for a word that was clicked, if there is one. */
export function pick(row, word) {
  const option = open.options("").find(({ spot }) => spot?.row === row && spot.word === word);
  if (option) choose(option);
}

function list() {
  open.listed = open.options($("answer").value);
  const item = (option, n) => {
    const attributes = { id: `option-${n}`, role: "option", onclick: () => choose(option) };
    return el("li", attributes, bdi(option.label), el("span", { class: "muted" }, option.detail));
  };
  fill($("options"), open.listed.length ? open.listed.map(item) : el("li", { class: "muted" }, "Nothing matches."));
  light($("answer").value ? 0 : open.listed.findIndex((option) => option.current));
}

function light(wanted) {
  open.lit = Math.min(Math.max(wanted, 0), open.listed.length - 1);
  [...$("options").children].forEach((item, n) => (item.ariaSelected = String(n === open.lit)));
  $("answer").setAttribute("aria-activedescendant", `option-${open.lit}`);
  $(`option-${open.lit}`)?.scrollIntoView({ block: "nearest" });
  $("prompt").dispatchEvent(new CustomEvent("candidate", { detail: open.listed[open.lit]?.spot }));
}

function choose(option) {
  if (option?.insert === undefined) return option && close(option.value);
  $("answer").value = option.insert;
  list();
}

function close(value) {
  if (!open) return;
  const { resolve } = open;
  open = null;
  $("answer").blur();
  $("prompt").hidden = true;
  $("prompt").dispatchEvent(new CustomEvent("candidate"));
  resolve(value);
}

$("answer").addEventListener("input", list);
$("answer").addEventListener("blur", () => document.hasFocus() && close(null));
$("prompt").addEventListener("mousedown", (event) => event.target === $("answer") || event.preventDefault());
$("answer").addEventListener("keydown", (event) => {
  const action = {
    ArrowDown: () => light(open.lit + 1),
    ArrowUp: () => light(open.lit - 1),
    Enter: () => choose(open.listed[open.lit]),
    Tab: () => choose(open.listed.slice(open.lit).find((option) => "insert" in option)),
    Escape: () => close(null),
  }[event.key];
  event.stopPropagation();
  if (!action || event.isComposing) return;
  event.preventDefault();
  action();
});
