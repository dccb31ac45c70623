// Searching, counting, exporting matches, and reviewing them as a queue.

import { call, download } from "./api.js";
import { $, bdi, button, concordance, counted, el, fill, number, withArrows } from "./dom.js";
import { goTo, startQueue } from "./moving.js";
import { lastSearch, project } from "./state.js";

const [source] = project.sources;
const EXAMPLES = [
  ["Verbs and their objects", "pattern { V [upos=VERB]; V -[obj]-> O }", "V.lemma"],
  ["Objects that come before their verb", "pattern { V -[obj]-> O; O << V }", "O.upos"],
  ["Doubtful arcs", "pattern { X [HeadConf < 0.4] }", "X.upos"],
  source && [
    `Nouns that translate a verb of ${source}`,
    `pattern { N [upos=NOUN]; E@${source} [upos=VERB]; E ~ N }`,
    "E.lemma",
  ],
].filter(Boolean);
let latest = null;

export const openSearch = () => $("search").showModal();

function showExamples() {
  const example = ([title, request, keys]) => {
    const run = () => {
      [$("request").value, $("keys").value] = [request, keys];
      search();
    };
    return button([el("span", { class: "title" }, title), el("code", {}, request)], run, "hit");
  };
  fill($("found"), el("h4", {}, "Examples"), withArrows(el("div", {}, EXAMPLES.map(example))));
}

function fail(error) {
  fill($("found"), el("pre", { class: "error" }, error.message));
  if (!error.column) return;
  const field = error.where === "the request" ? $("request") : $("keys");
  const lines = field.value.split("\n").slice(0, error.line);
  lines.push([...(lines.pop() ?? "")].slice(0, error.column - 1).join(""));
  field.focus();
  field.setSelectionRange(lines.join("\n").length, lines.join("\n").length + 1);
}

async function search() {
  const asked = (latest = { request: $("request").value, keys: $("keys").value });
  lastSearch.set(asked);
  if (!asked.request.trim()) return showExamples();
  fill($("found"), el("p", { class: "muted" }, "Searching…"));
  try {
    const found = await call("search", asked);
    if (asked !== latest) return;
    const matches = fill(el("div", { class: "matches" }), matchList(asked, found));
    const notes = found.notes.map((note) => el("p", { class: "note" }, note));
    fill(
      $("found"),
      notes,
      el("div", { class: "columns" }, matches, found.groups && groupList(asked, found.groups, matches)),
    );
  } catch (error) {
    if (asked === latest) fail(error);
  }
}

function exportButtons(asked, formats) {
  const one = (format) =>
    button(format, () =>
      download("search/export", { ...asked, format: format.replace("-", "").toLowerCase() }).catch(fail),
    );
  return [el("span", { class: "gap" }), formats.map(one)];
}

/** The pieces of a line, divided into those before, at and after its first node. */
function around({ pieces, left, match }) {
  const parts = [[], [], []];
  let position = 0;
  for (const [text, matched] of pieces) {
    parts[position < left.length ? 0 : position < left.length + match.length ? 1 : 2].push(
      matched ? el("mark", {}, text) : text,
    );
    position += text.length;
  }
  return parts;
}

function hit(line) {
  const open = () => {
    $("search").close();
    goTo(line.place, Object.values(line.words).find((word) => word.source === null)?.id);
  };
  const translations = Object.values(line.translations).map((text) => el("span", { class: "translation" }, bdi(text)));
  return button(
    [el("span", { class: "name" }, bdi(line.sent_id)), concordance(...around(line)), translations],
    open,
    "hit",
  );
}

function matchList(asked, { count, sentences, lines }) {
  const list = withArrows(el("div", {}, lines.map(hit)));
  const more = button("Show more", async () => {
    const page = await call("search", { ...asked, start: list.children.length }).catch(fail);
    list.append(...(page?.lines ?? []).map(hit));
    more.hidden = list.children.length >= count;
  });
  more.hidden = lines.length >= count;
  const review = async () => {
    const places = await call("search/places", asked).catch(fail);
    if (places) $("search").close();
    if (places) startQueue("search", places);
  };
  const summary = el(
    "b",
    { role: "status" },
    `${counted(count, "match", "matches")} in ${counted(sentences, "sentence")}`,
  );
  const actions = count > 0 && [
    button("Review these", review, "primary"),
    exportButtons(asked, ["TSV", "CoNLL-U", "JSON"]),
  ];
  return [el("div", { class: "line" }, summary, actions), list, more];
}

function groupList(asked, { keys, rows, count }, matches) {
  const group = ([values, size]) => {
    const narrow = async (event) => {
      for (const other of list.children) other.ariaPressed = String(other === event.currentTarget);
      const own = { ...asked, values };
      await call("search", own).then((found) => fill(matches, matchList(own, found)), fail);
    };
    const cells = values.map((value) => el("span", { class: "value" }, bdi(String(value ?? "undefined"))));
    return button([cells, el("span", { class: "muted" }, number(size))], narrow, "hit");
  };
  const list = withArrows(el("div", {}, rows.map(group)));
  const heading = el(
    "div",
    { class: "line" },
    el("b", {}, counted(count, "group")),
    exportButtons({ ...asked, counts: true }, ["TSV", "JSON"]),
  );
  const rest = count > rows.length && el("p", { class: "muted" }, `The exports have all ${number(count)}.`);
  return el("div", { class: "groups" }, heading, el("h4", {}, keys.join(", ")), list, rest);
}

$("search-form").addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
$("search-close").addEventListener("click", () => $("search").close());
$("request").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) search();
});
[$("request").value, $("keys").value] = [lastSearch.get().request, lastSearch.get().keys];
showExamples();
