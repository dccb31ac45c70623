// Applying the last fix to all like cases, after a preview.

import { call } from "./api.js";
import { $, bdi, button, concordance, counted, el, say, showPanel, withArrows } from "./dom.js";
import { callAt, inTurn, remember, report } from "./saving.js";
import { show, state } from "./state.js";

export function previewLikeCases() {
  return inTurn(async () => {
    const { likeness } = state;
    if (!likeness) return say("First fix a label, a head or an entity, or split a word. Then c finds the like cases.");
    const found = await call("like", { likeness });
    if (found.count) preview(likeness, found);
    else say("No other word has the same value in the same circumstances.");
  });
}

function preview(likeness, { count, changes, lines }) {
  const spared = new Set();
  const list = withArrows(el("div", { class: "results" }));
  const fix = button("", () => apply(likeness, changes, [...spared]), "primary");
  const more = button("Show more", () => call("like", { likeness, start: list.children.length }).then(add, report));

  function recount() {
    fix.textContent = `Fix ${counted(count - spared.size, "case")}`;
    fix.disabled = spared.size === count;
  }

  function add(page) {
    for (const { position, name, left, match, right, head } of page.lines) {
      const onchange = (event) => recount(event.target.checked ? spared.delete(position) : spared.add(position));
      const box = el("input", { type: "checkbox", checked: true, onchange });
      const line = [el("span", { class: "name" }, bdi(name)), concordance(left, match, right)];
      list.append(el("label", { class: "hit" }, box, line, head && el("span", { class: "name" }, "head: ", bdi(head))));
    }
    more.hidden = list.children.length >= count;
  }

  add({ lines });
  recount();
  const advice = "These have the same word and had the same value. What you decided yourself is left out.";
  showPanel(
    `Like cases: ${likeness.label}`,
    el("p", { class: "muted" }, advice),
    el("div", { class: "line" }, fix, more),
    list,
  );
}

function apply(likeness, changes, spared) {
  $("panel").close();
  say("Fixing the like cases…");
  inTurn(async () => {
    const { action, count, view } = await callAt("like/fix", { likeness, changes, spared });
    const label = `${likeness.label}, in ${counted(count, "like case")}`;
    remember(action, label);
    show(view);
    say(`Saved: ${label}.`, "saved");
  });
}
