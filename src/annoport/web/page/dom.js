// Building elements. Strings become text nodes, so corpus text is never markup.

export const $ = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const name in attributes) {
    const value = attributes[name];
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value);
  }
  return addTo(element, children);
}

/** Replace an element's children. Lists are flattened, and what is false or missing is left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  return addTo(element, children);
}

function addTo(element, child) {
  if (Array.isArray(child)) for (const one of child) addTo(element, one);
  else if (child || child === 0) element.append(child);
  return element;
}

/** Like `fill`, but children that stay the same are left alone, so they need not be styled and laid out again. */
export function patch(element, children) {
  const olds = [...element.children];
  for (const [number, child] of children.entries()) {
    if (!olds[number]) element.append(child);
    else if (!olds[number].isEqualNode(child)) olds[number].replaceWith(child);
  }
  for (const old of olds.slice(children.length)) old.remove();
}

/** Corpus text, which must not turn the words around it when it runs right to left. */
export const bdi = (text) => el("bdi", {}, text);
export const button = (label, onclick, kind = "") => el("button", { type: "button", class: kind, onclick }, label);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

export function table(headings, rows, kind = "") {
  const head =
    headings.length > 0 &&
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        headings.map((name) => el("th", {}, name)),
      ),
    );
  const row = (cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el("td", {}, cell)),
    );
  return el("table", { class: kind }, head, el("tbody", {}, rows.map(row)));
}

export function say(text, kind = "") {
  $("message").className = kind;
  fill($("message"), text);
}

export function showPanel(title, ...content) {
  const close = button(["Close ", el("kbd", {}, "Esc")], () => $("panel").close());
  fill($("panel"), el("div", { class: "line" }, el("h2", {}, title), el("span", { class: "gap" }), close), content);
  $("panel").setAttribute("aria-label", $("panel").querySelector("h2").textContent);
  if (!$("panel").open) $("panel").showModal();
  ($("panel").querySelector(".primary") ?? close).focus();
}

/** Up and down arrows go through the controls of a list. */
export function withArrows(list) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    const controls = [...list.querySelectorAll("button, input")];
    controls[controls.indexOf(event.target) + step]?.focus();
    event.preventDefault();
  });
  return list;
}

const RIGHT_TO_LEFT =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Script=Adlam}]/gu;

/** A concordance line, whose match stays in the middle. */
export function concordance(left, match, right) {
  const parts = Object.entries({ left, match, right }).map(([kind, text]) =>
    el("span", { class: kind }, el("span", {}, text)),
  );
  const line = el("span", { class: "concordance" }, parts);
  const count = (pattern) => line.textContent.match(pattern)?.length ?? 0;
  line.dir = 2 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu) ? "rtl" : "ltr";
  return line;
}
