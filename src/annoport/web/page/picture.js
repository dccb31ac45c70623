// The picture, which the server draws. Here it is lit up and made to answer to the mouse.

import { $, patch } from "./dom.js";
import { attach, editLayer, toggleLink } from "./editing.js";
import { isAsking, pick } from "./prompt.js";
import { on, point, state, wordAt } from "./state.js";

const SVG = "http://www.w3.org/2000/svg";
const picture = $("picture");
const [SMALLEST, LARGEST, SCROLL_BAR] = [0.92, 1.35, 16];
let drag = null;
let overview = false;

const groups = (selector) => [...picture.querySelectorAll(selector)];
const groupsOf = (row, word) => groups(`[data-row="${CSS.escape(row)}"][data-word="${word}"]`);
const formOf = (row, word) => groupsOf(row, word).findLast((group) => group.dataset.layer === "form");

function spotAt(event) {
  const data = event.target.closest("[data-word]")?.dataset;
  return data && { ...data, word: Number(data.word) };
}

function mark(name, chosen) {
  for (const group of groups(`.${name}`)) group.classList.remove(name);
  for (const group of chosen) group?.classList.add(name);
}

/** Fill the frame as far as the letters stay readable. Beyond that it scrolls, unless an overview is asked for. */
function fit(drawn = picture.firstChild) {
  const { width, height } = drawn.viewBox.baseVal;
  const [across, down] = [picture.offsetWidth / width, (picture.offsetHeight - SCROLL_BAR) / height];
  const scale = Math.min(overview ? Math.min(across, down) : Math.max(Math.min(across, down), SMALLEST), LARGEST);
  drawn.setAttribute("width", Math.floor(width * scale));
  drawn.setAttribute("height", Math.floor(height * scale));
}

export const scrollPicture = (step) => picture.scrollBy(0, (step * picture.clientHeight) / 2);

function refit() {
  fit();
  reveal(formOf("", state.id - 1));
}

export function toggleOverview() {
  overview = !overview;
  refit();
}

addEventListener("resize", () => state.view && refit());

// After the text above has taken its room, so that the picture is laid out only once.
on("written", () => {
  const drawn = Object.assign(document.createElement("template"), { innerHTML: state.view.picture }).content.firstChild;
  fit(drawn);
  if (drawn.cloneNode().isEqualNode(picture.firstChild?.cloneNode())) patch(picture.firstChild, [...drawn.children]);
  else picture.replaceChildren(drawn);
  const arcs = state.redrawn.flatMap((id) => groupsOf("", id - 1));
  mark(
    "redrawn",
    arcs.filter((group) => ["head", "deprel"].includes(group.dataset.layer)),
  );
});

on("cursor", () => {
  const own = groupsOf("", state.id - 1);
  const links = own.filter((group) => group.dataset.layer === "links");
  const opposite = links.map(({ dataset }) => formOf(dataset.source, dataset.position));
  mark("current", own);
  mark("related", [...opposite, formOf("", wordAt().values.head - 1)]);
  reveal(formOf("", state.id - 1));
});

/** Scroll a word into view with room around it, and no further than that needs. */
function reveal(group) {
  const [box, frame] = [group.getBoundingClientRect(), picture.getBoundingClientRect()];
  const shift = (start, end, least, most) => Math.min(start - least, 0) || Math.max(end - most, 0);
  const [across, down] = [frame.width / 4, frame.height / 2.6];
  picture.scrollBy(
    shift(box.left, box.right, frame.left + across, frame.right - across),
    shift(box.top, box.bottom, frame.top + down, frame.bottom - down),
  );
}

$("prompt").addEventListener("candidate", ({ detail: spot }) => {
  const group = spot && formOf(spot.row, spot.word);
  mark("candidate", [group]);
  group?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

function inPicture(event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.firstChild.getScreenCTM().inverse());
}

picture.addEventListener("mousedown", (event) => {
  const spot = spotAt(event);
  if (!spot || event.button) return;
  event.preventDefault(); // An open prompt keeps the focus.
  if (isAsking()) return pick(spot.row, spot.word);
  drag = { from: spot, start: inPicture(event), line: document.createElementNS(SVG, "path") };
  drag.line.classList.add("dragged");
});

picture.addEventListener("mousemove", (event) => {
  if (drag?.from.layer !== "form") return;
  const end = inPicture(event);
  drag.line.setAttribute("d", `M${drag.start.x} ${drag.start.y}L${end.x} ${end.y}`);
  picture.firstChild.append(drag.line);
});

// A drag goes from a head to its dependent, or between a word and a source's word.
addEventListener("mouseup", (event) => {
  if (!drag) return;
  const [{ from, line }, to] = [drag, spotAt(event)];
  drag = null;
  line.remove();
  if (!to) return;
  const [own, other] = to.row ? [from, to] : [to, from];
  if (from.row === to.row && from.word === to.word) return select(to);
  if (from.layer !== "form" || to.layer !== "form" || own.row) return;
  point(own.word + 1, other.row ? "links" : "head");
  if (other.row) toggleLink(state.view, own.word + 1, other.row, other.word);
  else attach(state.view, to.word + 1, from.word + 1);
});

/** A source's word stands for the word that it is linked to. */
function select({ row, word, layer }) {
  if (!row) return point(word + 1, layer === "form" ? state.layer : layer);
  const link = state.view.sources.find(({ name }) => name === row).links.find(({ position }) => position === word);
  if (link) point(link.id);
}

picture.addEventListener("dblclick", (event) => {
  const spot = spotAt(event);
  if (spot?.layer === "links") toggleLink(state.view, spot.word + 1, spot.source, Number(spot.position));
  else if (spot && !spot.row) editLayer();
});
